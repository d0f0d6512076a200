package production

import (
	"context"
	"path/filepath"
	"slices"

	sdk "github.com/electron-stagewright/stagewright-go/plugin-sdk"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/confine"
)

// check is one row of the table of checks.
type check struct {
	id, title string
	// usual says whether the check runs when the caller names none.
	usual func(*artifact) bool
	// bundleOnly marks a check that can say nothing about other kinds of artifact.
	bundleOnly bool
	run        func(context.Context, *artifact) verdict
}

// checks lists every check in the order of a report.
func checks() []check {
	of := func(kinds ...kind) func(*artifact) bool {
		return func(a *artifact) bool { return slices.Contains(kinds, a.kind) }
	}
	unpacked := func(a *artifact) bool { return a.resources != "" }
	return []check{
		{"bundle-structure", "macOS app bundle structure", of(macApp), true, checkBundleStructure},
		{"info-plist", "Info.plist metadata", of(macApp), true, checkInfoPlist},
		{"protocol-schemes", "URL scheme declarations", of(macApp), true, checkProtocolSchemes},
		{"updater-feed", "Updater feed configuration", of(macApp, linuxFolder, windowsFolder), false, checkUpdaterFeed},
		{"crash-reporter", "Crash reporter machinery", of(macApp), true, checkCrashReporter},
		{"code-signing", "Code signing", of(macApp), true, checkCodeSigning},
		{"notarization", "Notarization", of(macApp), true, checkNotarization},
		{"gatekeeper", "Gatekeeper assessment", of(macApp), true, checkGatekeeper},
		{"windows-authenticode", "Windows Authenticode signature", of(windowsArtifact, windowsFolder), false, checkAuthenticode},
		{"appimage-signature", "AppImage embedded signature", of(appImage), false, checkAppImage},
		{"fuses", "Electron fuses", unpacked, false, checkFuses},
		{"asar", "App archive integrity and contents", func(a *artifact) bool { return unpacked(a) || a.kind == asarArchive }, false, checkAsar},
	}
}

func checkIDs() (ids []string) {
	for _, c := range checks() {
		ids = append(ids, c.id)
	}
	return ids
}

type report struct {
	AppPath      string    `json:"app_path"`
	ArtifactType kind      `json:"artifact_type,omitzero"`
	Passed       bool      `json:"passed" doc:"No check failed and at least one passed."`
	Summary      summary   `json:"summary,omitzero"`
	Checks       []outcome `json:"checks,omitzero"`
}

type summary struct {
	Pass    int `json:"pass"`
	Fail    int `json:"fail"`
	Unknown int `json:"unknown"`
}

type outcome struct {
	ID      string `json:"id"`
	Title   string `json:"title"`
	verdict `json:",inline"`
}

// validate runs the chosen checks, or the usual ones for this kind of artifact. It never runs the artifact.
func validate(ctx context.Context, path string, chosen []checkID, settings config) (report, error) {
	root := confine.Root(sdk.ServerOf(ctx).AppRoot)
	if err := root.Check("appPath", path); err != nil && filepath.IsAbs(path) {
		return report{}, err
	}
	a, refusal := identify(path)
	if refusal != nil {
		return report{}, refusal.With("app_path", path)
	}
	if err := a.checkLinks(ctx, root); err != nil {
		return report{}, err
	}
	a.config = settings
	result := report{AppPath: a.path, ArtifactType: a.kind}
	for _, c := range checks() {
		if wanted := slices.Contains(chosen, checkID(c.id)) || (len(chosen) == 0 && c.usual(a)); !wanted {
			continue
		}
		found := c.judge(ctx, a)
		if err := ctx.Err(); err != nil {
			return report{}, err
		}
		result.Checks = append(result.Checks, outcome{ID: c.id, Title: c.title, verdict: found})
		switch found.Status {
		case passed:
			result.Summary.Pass++
		case failed:
			result.Summary.Fail++
		default:
			result.Summary.Unknown++
		}
	}
	result.Passed = result.Summary.Fail == 0 && result.Summary.Pass > 0
	return result, nil
}

func (c check) judge(ctx context.Context, a *artifact) (found verdict) {
	if c.bundleOnly && a.kind != macApp {
		return unknown("This check applies to a macOS .app bundle.")
	}
	// The signature and plist libraries panic on some damaged files; the other checks still count.
	defer func() {
		if cause := recover(); cause != nil {
			found = fail("The artifact is too damaged to be read: %v.", cause).next(repackage)
		}
	}()
	return c.run(ctx, a)
}
