package production

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"howett.net/plist"
)

const maxPlistSize = 4 << 20

// readPlist reads Info.plist in its XML, binary or OpenStep form.
func (a *artifact) readPlist() (map[string]any, error) {
	data, err := readSmallFile(a.inBundle("Info.plist"), maxPlistSize)
	if err != nil {
		return nil, err
	}
	var root any
	if _, err := plist.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &root); err != nil {
		return nil, err
	}
	dictionary, ok := root.(map[string]any)
	if !ok {
		return nil, errors.New("its root is not a dictionary")
	}
	return dictionary, nil
}

func badPlist(err error) verdict {
	return fail("Contents/Info.plist cannot be read.").showing(cut(err.Error())).next(repackage)
}

func checkInfoPlist(_ context.Context, a *artifact) verdict {
	info, err := a.readPlist()
	if err != nil {
		return badPlist(err)
	}
	text := func(key string) string {
		value, _ := info[key].(string)
		return strings.TrimSpace(value)
	}
	var problems, summary []string
	for _, key := range []string{"CFBundleIdentifier", "CFBundleShortVersionString", "CFBundleExecutable"} {
		if text(key) == "" {
			problems = append(problems, key+" is missing or blank")
		}
	}
	if id := text("CFBundleIdentifier"); id != "" && !regexp.MustCompile(`^[\w-]+(\.[\w-]+)+$`).MatchString(id) {
		problems = append(problems, fmt.Sprintf("CFBundleIdentifier %q is not in reverse-DNS form", cut(id)))
	}
	if name := text("CFBundleExecutable"); name != "" && (strings.ContainsAny(name, `/\`) || !isFile(a.inBundle("MacOS", name))) {
		problems = append(problems, fmt.Sprintf("CFBundleExecutable %q names no file in Contents/MacOS", cut(name)))
	}
	for _, part := range [][2]string{
		{"CFBundleIdentifier", "%s"}, {"CFBundleShortVersionString", "v%s"}, {"CFBundleVersion", "(build %s)"}, {"CFBundleName", `"%s"`},
	} {
		if value := text(part[0]); value != "" {
			summary = append(summary, fmt.Sprintf(part[1], cut(value)))
		}
	}
	result := pass("Info.plist names the app, its version and its executable.")
	if problems != nil {
		result = fail("%s.", strings.Join(problems, "; ")).next("Set the app id, version and executable name in the packager's configuration.")
	}
	return result.showing(strings.Join(summary, " "))
}

func checkProtocolSchemes(_ context.Context, a *artifact) verdict {
	info, err := a.readPlist()
	if err != nil {
		return badPlist(err)
	}
	schemes, problems := declaredSchemes(info["CFBundleURLTypes"])
	wellFormed := regexp.MustCompile(`^[a-z][a-z0-9+.-]*$`)
	seen := map[string]bool{}
	for _, scheme := range schemes {
		switch {
		case !wellFormed.MatchString(scheme):
			problems = append(problems, fmt.Sprintf("%q is not a valid URL scheme", cut(scheme)))
		case seen[scheme]:
			problems = append(problems, fmt.Sprintf("%q is declared twice", cut(scheme)))
		case slices.Contains([]string{"http", "https", "file", "ftp", "mailto", "tel", "ws", "wss"}, scheme):
			problems = append(problems, fmt.Sprintf("%q belongs to the system", scheme))
		}
		seen[scheme] = true
	}
	switch {
	case problems != nil:
		return fail("%s.", firstFew(problems)).showing(firstFew(schemes)).
			next("Declare each scheme once, under a name of the app's own, in the packager's protocols setting.")
	case schemes == nil:
		return pass("The app declares no URL schemes.")
	}
	return pass("The declared URL schemes are valid and distinct.").showing(firstFew(schemes))
}

func declaredSchemes(urlTypes any) (schemes, problems []string) {
	entries, ok := urlTypes.([]any)
	if !ok && urlTypes != nil {
		return nil, []string{"CFBundleURLTypes is not an array"}
	}
	for i, entry := range entries {
		dictionary, _ := entry.(map[string]any)
		names, _ := dictionary["CFBundleURLSchemes"].([]any)
		if len(names) == 0 {
			problems = append(problems, fmt.Sprintf("CFBundleURLTypes[%d] lists no CFBundleURLSchemes", i))
		}
		for _, name := range names {
			if scheme, ok := name.(string); ok {
				schemes = append(schemes, strings.ToLower(scheme))
			} else {
				problems = append(problems, fmt.Sprintf("CFBundleURLTypes[%d] has a scheme that is not a string", i))
			}
		}
	}
	return schemes, problems
}
