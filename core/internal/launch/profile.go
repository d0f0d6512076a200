package launch

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
	"sync"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/confine"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// The profile modes.
const (
	isolated = "isolated"
	fresh    = "fresh"
	appsOwn  = "app"
	custom   = "custom"
)

// profile is where one launch keeps its data. Empty folders leave the app's own.
type profile struct {
	mode              string
	appData, userData string
	app               string // whose isolated profile this is
	holder            any    // nil while no launch uses it; guarded by profiles.mu
}

// profiles hands out private folders, each to one launch at a time: two instances in one folder break IndexedDB.
type profiles struct {
	dir string

	mu       sync.Mutex
	made     int
	isolated []*profile
}

// take returns the first free isolated profile of the app, or a new one.
func (all *profiles) take(p plan, holder any) (*profile, error) {
	taken := &profile{mode: p.Profile, holder: holder}
	all.mu.Lock()
	defer all.mu.Unlock()
	switch p.Profile {
	case appsOwn:
		return taken, nil
	case isolated:
		taken.app = cmp.Or(p.Main, p.Cwd)
		if p.packaged {
			taken.app = p.electron
		}
		if resolved, err := confine.Real(taken.app); err == nil {
			taken.app = resolved
		}
		for _, known := range all.isolated {
			if known.app == taken.app && known.holder == nil {
				known.holder = holder
				return known, nil
			}
		}
		all.isolated = append(all.isolated, taken)
		fallthrough
	case fresh:
		all.made++
		taken.appData = filepath.Join(all.dir, "profile-"+strconv.Itoa(all.made))
		taken.userData = filepath.Join(taken.appData, "userData")
	default:
		taken.mode, taken.appData, taken.userData = custom, p.Profile, p.Profile
	}
	if err := os.MkdirAll(taken.userData, 0o700); err != nil {
		taken.holder = nil
		return nil, tool.LaunchFailed.Errorf("The profile's folder cannot be made: %v.", err)
	}
	return taken, nil
}

// retake is take for a restart, which must have the same folder.
func (all *profiles) retake(p *profile, holder any) error {
	all.mu.Lock()
	defer all.mu.Unlock()
	if p.holder != nil && p.holder != holder {
		return tool.AlreadyRunning.Errorf("Another session of this app has taken over the profile %s.", p.userData)
	}
	p.holder = holder
	return nil
}

func (all *profiles) release(p *profile, holder any) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if p.holder == holder {
		p.holder = nil
	}
}

// discard removes a fresh profile that is not needed for a restart any more.
func (p *profile) discard() {
	if p.mode == fresh {
		_ = os.RemoveAll(p.appData) // What stays goes with the server's folder.
	}
}
