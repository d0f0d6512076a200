package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/electron-stagewright/stagewright-go/core/internal/pluginhost"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/manifest"
)

// servePlugin never returns if this process was started as one of the binary's own plugins.
func (p Program) servePlugin() {
	if len(os.Args) == 3 && os.Args[1] == pluginhost.Subcommand {
		if build := p.Base.Plugins.Builtin[os.Args[2]]; build != nil {
			pluginhost.ServeBuiltin(build())
		}
	}
}

func (f *Flags) plugin(list string) error {
	load := slices.Clip(f.config.Plugins.Load)
	for spec := range strings.SplitSeq(list, ",") {
		if spec = strings.TrimSpace(spec); spec != "" {
			load = append(load, spec)
		}
	}
	if len(load) == len(f.config.Plugins.Load) {
		return errors.New("it names no plugin")
	}
	f.config.Plugins.Load = load
	return nil
}

// pluginConfig takes name=<json> or name=@file. No error quotes the JSON, which may hold secrets.
func (f *Flags) pluginConfig(value string) error {
	plugin, text, found := strings.Cut(value, "=")
	if !found || plugin == "" || strings.ContainsAny(plugin, `{"`) {
		return errors.New("it takes <name>=<json> or <name>=@<file>")
	}
	config := codec.Raw(text)
	if path, isFile := strings.CutPrefix(text, "@"); isFile {
		data, err := readConfigFile(path)
		if err != nil {
			return manifest.BadConfig(plugin, manifest.Issue{Path: "$", Message: err.Error()})
		}
		config = data
	}
	if fault := faultIn(config); fault != "" {
		return manifest.BadConfig(plugin, manifest.Issue{Path: "$", Message: fault})
	}
	configs := map[string]any{}
	maps.Copy(configs, f.config.Plugins.Configs)
	configs[plugin] = config
	f.config.Plugins.Configs = configs
	return nil
}

// faultIn says where a config stops being one JSON object. The decoder's own message would quote it.
func faultIn(config codec.Raw) string {
	syntax, malformed := errors.AsType[*jsontext.SyntacticError](json.Unmarshal(config, new(jsontext.Value)))
	switch {
	case len(bytes.TrimSpace(config)) == 0:
		return "is empty; write {} for the defaults"
	case malformed:
		before := config[:syntax.ByteOffset]
		place := fmt.Sprintf("line %d, column %d", bytes.Count(before, []byte("\n"))+1, len(before)-bytes.LastIndexByte(before, '\n'))
		if errors.Is(syntax, jsontext.ErrDuplicateName) {
			return "repeats a key at " + place
		}
		return "is not JSON at " + place + " (it may hold no comments, trailing commas or single quotes)"
	case config.Kind() != '{':
		return "is not a JSON object"
	}
	return ""
}

func readConfigFile(path string) ([]byte, error) {
	const most = 1 << 20
	file, err := os.Open(path) //nolint:gosec // The operator named it.
	if err != nil {
		return nil, err
	}
	defer file.Close()
	// Editors and shells on Windows save a byte order mark, or UTF-16.
	data, err := io.ReadAll(transform.NewReader(io.LimitReader(file, most+1), unicode.BOMOverride(transform.Nop)))
	if len(data) > most {
		return nil, fmt.Errorf("%s is larger than 1 MiB", path)
	}
	return data, err
}
