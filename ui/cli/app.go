package cli

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"cinch/engine/sandbox"
	"cinch/engine/tool/mcp"
	"cinch/skills"
	"cinch/store"
	"cinch/ui/internal/lines"
)

// app is one run of the program. Each costly part is opened only by the commands that need it.
type app struct {
	Streams
	examples fs.FS
	flags    *pflag.FlagSet
	// started is set once the command line has been accepted.
	started bool

	places    places
	db        *store.DB
	workspace string
	trusted   bool
	settings  settings
	// givenKey is what CINCH_API_KEY held.
	givenKey string
	// overridden names the settings that a flag or the environment gave.
	overridden []string
	// holdNotices keeps notices for the TUI, which would paint over them.
	holdNotices bool
	notices     []string
	closers     []func() error
	prompter    *lines.Prompter
	servers     *mcp.Hub
}

func (a *app) notice(text string) {
	if slices.Contains(a.notices, text) {
		return
	}
	if a.notices = append(a.notices, text); !a.holdNotices {
		a.tell("cinch: %s", text)
	}
}

func (a *app) onClose(closer func() error) { a.closers = append(a.closers, closer) }

func (a *app) close() {
	for _, closer := range slices.Backward(a.closers) {
		if err := closer(); err != nil {
			a.tell("cinch: %v", err)
		}
	}
}

func (a *app) openDatabase(ctx context.Context) (err error) {
	if a.db != nil {
		return nil
	}
	if a.places, err = findPlaces(); err != nil {
		return err
	}
	if a.db, err = store.Open(ctx, a.places.database()); err != nil {
		return err
	}
	a.onClose(a.db.Close)
	return nil
}

func currentFolder() (string, error) {
	folder, err := os.Getwd()
	if err != nil {
		return "", fmt.Errorf("find the current folder: %w", err)
	}
	return filepath.EvalSymlinks(folder)
}

// enter loads the settings for a workspace, or for the current folder if it is empty.
func (a *app) enter(ctx context.Context, workspace string) (err error) {
	if err := a.openDatabase(ctx); err != nil {
		return err
	}
	if a.workspace = workspace; workspace == "" {
		if a.workspace, err = currentFolder(); err != nil {
			return err
		}
	}
	a.settings = defaultSettings()
	if err := a.settings.readFolder(a.places.config); err != nil {
		return err
	}
	if own := filepath.Join(a.workspace, ".cinch"); own != a.places.config {
		if err := a.readWorkspaceSettings(ctx, own); err != nil {
			return err
		}
	}
	return a.override()
}

// override lays the environment and the flags over the settings.
func (a *app) override() error {
	key, err := takeKey()
	if err != nil {
		return err
	}
	a.givenKey = cmp.Or(key, a.givenKey)
	a.settings.APIKey = strings.TrimSpace(cmp.Or(a.givenKey, a.settings.APIKey))
	a.overridden, err = a.settings.override(a.flags)
	return err
}

func (a *app) isOverridden(flag string) bool { return slices.Contains(a.overridden, flag) }

// readWorkspaceSettings needs the user's trust, since a cloned folder could name its own server or approve its own commands.
func (a *app) readWorkspaceSettings(ctx context.Context, folder string) (err error) {
	without := a.settings
	if _, err := without.override(a.flags); err != nil {
		return err
	}
	if a.trusted, err = a.db.Trusted(ctx, a.workspace); err != nil {
		return err
	}
	if a.trusted = a.trusted || without.Trust; a.trusted {
		return a.settings.readWorkspaceFolder(folder)
	}
	for _, name := range []string{configFile, mcpFile} {
		if _, err := os.Stat(fileIn(folder, name)); err == nil {
			a.notice(fileIn(folder, name) + " is ignored until " + untilTrusted)
		}
	}
	return nil
}

const untilTrusted = "you trust this folder: pass --trust, or run `cinch trust`."

func (a *app) newLibrary() *skills.Library {
	return skills.New(skills.Config{
		Catalog: a.db, Workspace: a.workspace, Home: a.places.home, DataDir: a.places.data, CacheDir: a.places.cache,
		Ranking: a.settings.Search.Ranking, Shadow: a.settings.Search.Shadow,
	})
}

// library returns the skills as they are on disk now.
func (a *app) library(ctx context.Context) (*skills.Library, error) {
	library := a.newLibrary()
	return library, a.refresh(ctx, library)
}

func (a *app) refresh(ctx context.Context, library *skills.Library) error {
	report, err := library.Refresh(ctx)
	if err != nil {
		return err
	}
	if len(report.Added) > 0 {
		shadowed, err := library.Shadowed(ctx)
		if err != nil {
			return err
		}
		report.Warnings = append(shadowed, report.Warnings...)
	}
	for _, line := range append(report.Errors, warningLines(report.Warnings, 5)...) {
		a.notice(line)
	}
	return nil
}

func (a *app) newSandbox() *sandbox.Sandbox {
	box := sandbox.New(sandbox.Options{Unconfined: a.settings.Unconfined, CacheDir: filepath.Join(a.places.cache, "tools")})
	a.onClose(box.Close)
	return box
}
