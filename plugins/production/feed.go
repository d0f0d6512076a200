package production

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const maxFeedSize = 256 << 10

func checkUpdaterFeed(_ context.Context, a *artifact) verdict {
	const fix = `Correct the "publish" section of the electron-builder configuration and package again.`
	if a.resources == "" {
		return unknown("The resources of this artifact cannot be seen.").next(useUnpacked)
	}
	data, err := readSmallFile(filepath.Join(a.resources, "app-update.yml"), maxFeedSize)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		absent := unknown("There is no app-update.yml; the app may set its feed in code or not update itself.")
		if folder := filepath.Base(filepath.Dir(a.path)); folder == "mac" || strings.HasPrefix(folder, "mac-") {
			return absent.showing("electron-builder output=" + folder).
				next("electron-builder writes the file only for distributable targets, not with --dir.")
		}
		return absent
	case isUnreadable(err):
		return unknown("app-update.yml cannot be read: %v.", err)
	case err != nil:
		return fail("app-update.yml is unusable: %v.", err).next(fix)
	}
	var nodes map[string]yaml.Node
	if yaml.Unmarshal(data, &nodes) != nil {
		// The parser's message can quote the file, which may hold a token.
		return fail("app-update.yml is not a YAML mapping.").next(fix)
	}
	feed := map[string]string{}
	for key, node := range nodes {
		if node.Kind == yaml.ScalarNode && node.Tag != "!!null" {
			feed[key] = strings.TrimSpace(node.Value)
		}
	}
	if problems := feedProblems(feed); problems != nil {
		return fail("app-update.yml: %s.", strings.Join(problems, "; ")).showing(describeFeed(feed)).next(fix)
	}
	if !slices.Contains([]string{"generic", "github", "s3", "spaces", "keygen", "bitbucket", "gitlab", "custom"}, feed["provider"]) {
		return unknown("The provider is none that this check knows; its name is case-sensitive.").showing(describeFeed(feed))
	}
	return pass("The update feed is complete.").showing(describeFeed(feed))
}

func feedProblems(feed map[string]string) (problems []string) {
	if feed["provider"] == "" {
		problems = append(problems, "there is no provider")
	}
	needs := map[string][]string{"generic": {"url"}, "github": {"owner", "repo"}, "s3": {"bucket"}, "spaces": {"bucket"}}
	for _, key := range needs[feed["provider"]] {
		// electron-builder calls the bucket of a DigitalOcean space its name.
		if feed[key] == "" && (feed["provider"] != "spaces" || feed["name"] == "") {
			problems = append(problems, fmt.Sprintf("the %s provider needs %s", feed["provider"], key))
		}
	}
	if feed["url"] != "" {
		if address, err := url.Parse(feed["url"]); err != nil || address.Scheme != "https" || address.Hostname() == "" {
			problems = append(problems, "url is not a valid https address")
		}
	}
	return problems
}

func describeFeed(feed map[string]string) string {
	var pairs []string
	for _, key := range []string{"provider", "url", "owner", "repo", "bucket", "channel"} {
		value := feed[key]
		if value == "" {
			continue
		}
		if key == "url" {
			value = withoutCredentials(value)
		}
		pairs = append(pairs, key+"="+cut(value))
	}
	return strings.Join(pairs, " ")
}

// withoutCredentials drops the two places where a feed address carries a token.
func withoutCredentials(raw string) string {
	address, err := url.Parse(raw)
	if err != nil || address.Opaque != "" {
		return "[unparsable]"
	}
	address.User = nil
	if address.RawQuery != "" {
		address.RawQuery = "[redacted]"
	}
	return address.String()
}
