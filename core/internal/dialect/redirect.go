package dialect

import (
	"cmp"
	"strings"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const (
	version1Command    = "send_command_to_electron"
	version1Screenshot = "take_screenshot"
)

// Redirect answers a call to another server's tool with the call to make instead. For any other name it returns nil.
func Redirect(name string, raw codec.Raw) error {
	args := membersOf(raw)
	asked, advice := name, []string{}
	if name == version1Command || name == version1Screenshot {
		name, args = fromVersion1(name, args)
	}
	for _, dialect := range []string{Driver, Laststance} {
		row := tableOf(dialect, Core{}).Find(name)
		if row == nil {
			continue
		}
		advice = append(advice, row.Instead(args))
		if asked == name {
			advice = append(advice, "Or start the server with --dialect "+dialect+" to keep these names.")
		} else {
			advice = append(advice, "With --dialect "+dialect+", it is "+name+".")
		}
		return tool.BadArgument.Errorf("%s is a tool of %s's, which this server does under another name.", asked, dialect).Next(advice...)
	}
	if asked == version1Command {
		return tool.BadArgument.Errorf("%s is a tool of laststance's, and has no such command.", asked).
			Next(`electron_snapshot({"format":"text"})`, "Each command is a tool of its own here, such as electron_click and electron_type.")
	}
	return nil
}

// fromVersion1 turns a call to the first version of laststance's server into one to the second.
func fromVersion1(name string, args map[string]codec.Raw) (string, map[string]codec.Raw) {
	if name == version1Screenshot {
		return "electron_" + name, args
	}
	var command string
	_ = codec.Unmarshal(args["command"], &command) // Without one, no tool is found.
	inner := membersOf(args["args"])
	if args["args"].Kind() == '"' && len(inner) == 0 { // A lone string was whatever the command needed.
		inner["text"], inner["selector"] = args["args"], args["args"]
	}
	for _, renamed := range []string{"shortcut", "hash", "code", "message"} {
		inner[renamed] = codec.Raw(cmp.Or(string(inner[renamed]), string(inner["text"])))
	}
	inner["windowTitle"] = args["windowTitle"]
	if command == "click_button" {
		command, inner["selector"] = "click_by_selector", codec.Raw(cmp.Or(string(inner["selector"]), `"button"`))
	}
	return "electron_" + strings.ToLower(command), inner
}

// membersOf reads an object, also one that was sent as JSON text. Anything else has no members.
func membersOf(raw codec.Raw) map[string]codec.Raw {
	var text string
	if codec.Unmarshal(raw, &text) == nil {
		raw = codec.Raw(text)
	}
	var members map[string]codec.Raw
	if codec.Unmarshal(raw, &members) != nil || members == nil {
		return map[string]codec.Raw{}
	}
	return members
}
