package visual

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
)

// metadata is the sidecar of an image, <name>.meta.json.
type metadata struct {
	SchemaVersion  int            `json:"schemaVersion"`
	Name           string         `json:"name"`
	CapturedAt     string         `json:"capturedAt"`
	Image          imageFacts     `json:"image"`
	Environment    environment    `json:"environment"`
	CaptureProfile captureProfile `json:"captureProfile"`
}

type imageFacts struct {
	SHA256 string `json:"sha256"`
	size   `json:",inline"`
}

type size struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

// environment is what, besides the app, decides how a page is drawn.
type environment struct {
	ElectronVersion  string  `json:"electronVersion"`
	UserAgent        string  `json:"userAgent"`
	Viewport         size    `json:"viewport"`
	DevicePixelRatio float64 `json:"devicePixelRatio"`
	ColorScheme      string  `json:"colorScheme"`
	Locale           string  `json:"locale"`
	Platform         string  `json:"platform"`
	Arch             string  `json:"arch"`
	FontFingerprint  string  `json:"fontFingerprint,omitzero"`
}

type captureProfile struct {
	FullPage bool   `json:"fullPage"`
	Hash     string `json:"hash"`
}

// look is the arguments that change an image. Its JSON is hashed into sidecars, so the order of the fields is fixed.
type look struct {
	FullPage   bool     `json:"fullPage" default:"false"`
	Animations string   `json:"animations" enum:"disabled,allow" default:"disabled"`
	Caret      string   `json:"caret" enum:"hide,initial" default:"hide"`
	Style      string   `json:"style" max:"8000" doc:"CSS that applies during the capture."`
	Masks      []string `json:"masks" max:"20" default:"[]" doc:"Selectors of elements to paint over."`
}

func (l look) profile() captureProfile {
	data, _ := codec.Marshal(l) // Strings and a boolean always encode.
	return captureProfile{FullPage: l.FullPage, Hash: digest(data)}
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

var productToken = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^\s/]+/\S+`) })

// completed fills in what the page cannot know. Platform names are spelt as Node spells them.
func (e environment) completed(fontFingerprint string) environment {
	e.ElectronVersion = "unknown"
	for _, token := range productToken().FindAllString(e.UserAgent, -1) {
		if version, ok := strings.CutPrefix(token, "Electron/"); ok {
			e.ElectronVersion = version
		}
	}
	e.Platform = strings.Replace(runtime.GOOS, "windows", "win32", 1)
	e.Arch = strings.NewReplacer("amd64", "x64", "386", "ia32").Replace(runtime.GOARCH)
	e.FontFingerprint = fontFingerprint
	return e
}

// withoutAppVersion drops the version that Electron puts after the app's name, so that a release keeps its baselines.
func withoutAppVersion(userAgent string) string {
	return productToken().ReplaceAllStringFunc(userAgent, func(token string) string {
		product, _, _ := strings.Cut(token, "/")
		if slices.Contains([]string{"Mozilla", "AppleWebKit", "Chrome", "Electron", "Safari"}, product) {
			return token
		}
		return product
	})
}

// differences names the fields that make two images incomparable.
func (m metadata) differences(other metadata) (fields []string) {
	a, b := m.Environment, other.Environment
	for _, field := range []struct {
		name string
		same bool
	}{
		{"image.width", m.Image.Width == other.Image.Width},
		{"image.height", m.Image.Height == other.Image.Height},
		{"captureProfile.fullPage", m.CaptureProfile.FullPage == other.CaptureProfile.FullPage},
		{"captureProfile.hash", m.CaptureProfile.Hash == other.CaptureProfile.Hash},
		{"environment.electronVersion", a.ElectronVersion == b.ElectronVersion},
		{"environment.userAgent", withoutAppVersion(a.UserAgent) == withoutAppVersion(b.UserAgent)},
		{"environment.viewport", a.Viewport == b.Viewport},
		{"environment.devicePixelRatio", a.DevicePixelRatio == b.DevicePixelRatio},
		{"environment.colorScheme", a.ColorScheme == b.ColorScheme},
		{"environment.locale", a.Locale == b.Locale},
		{"environment.platform", a.Platform == b.Platform},
		{"environment.arch", a.Arch == b.Arch},
		{"environment.fontFingerprint", a.FontFingerprint == b.FontFingerprint},
	} {
		if !field.same {
			fields = append(fields, field.name)
		}
	}
	return fields
}
