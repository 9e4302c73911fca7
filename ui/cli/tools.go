package cli

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/flow"
	"cinch/engine/harness"
	"cinch/engine/tool/builtin"
	"cinch/skills"
)

// tools wires up the world that a session's tools act on, all but its harnesses.
func (a *app) tools(library *skills.Library, session string) (c builtin.Config, err error) {
	if slices.Contains(a.places.private(), a.workspace) {
		return c, fmt.Errorf("%s holds cinch's own files, so it cannot be the workspace; work in another folder, or move CINCH_HOME", a.workspace)
	}
	c = builtin.Config{
		Workspace: a.workspace, Home: a.places.home, Trusted: a.trusted, Private: a.places.private(), Secrets: a.places.secrets(),
		Shelf: library.Shelf(), ToolShelf: library.ToolShelf(), Sandbox: a.newSandbox(), Unconfined: a.settings.Unconfined,
		CommandWait: a.settings.CommandWait, Keeper: a.db.Keeper(a.workspace, session),
	}
	a.onClose(c.Shelf.Close)
	a.onClose(c.ToolShelf.Close)
	if c.Grants, err = a.settings.grants(a.places.home); err != nil {
		return c, err
	}
	for _, grant := range c.Grants {
		if c.IsPrivate(grant.Subject) {
			return c, usagef("%s is one of cinch's own files, which cannot be granted", grant.Subject)
		}
	}
	return c, nil
}

// harnesses reads the user's harness.yaml and the workspace's. A fault in either stops cinch, which would otherwise run without their rules.
func (a *app) harnesses() (all []*harness.Harness, err error) {
	for i, folder := range slices.Compact([]string{a.places.config, filepath.Join(a.workspace, ".cinch")}) {
		usersOwn := i == 0
		if all, err = a.addHarnessOf(all, folder, usersOwn || a.trusted); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (a *app) addHarnessOf(all []*harness.Harness, folder string, trusted bool) ([]*harness.Harness, error) {
	entries, err := os.ReadDir(folder)
	if err != nil && !isAbsent(err) {
		return nil, err
	}
	for _, entry := range slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return !skills.IsManifest(e.Name()) }) {
		if all, err = a.addHarness(all, filepath.Join(folder, entry.Name()), trusted); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (a *app) addHarness(all []*harness.Harness, path string, trusted bool) ([]*harness.Harness, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	taken := builtin.Names()
	for _, earlier := range all {
		for _, declared := range earlier.Tools {
			taken = append(taken, declared.Name)
		}
	}
	file, err := harness.Parse(content, harness.Place{Path: path, Known: taken})
	if err != nil {
		return nil, err
	}
	if trusted {
		a.raiseStepLimit(file)
	} else {
		file = a.distrust(file)
	}
	for _, warning := range file.Warnings {
		a.notice(warning)
	}
	return append(all, file), nil
}

func (a *app) distrust(file *harness.Harness) *harness.Harness {
	switch {
	case len(file.Tools)+len(file.Notify) > 0:
		a.notice("The rules of " + file.Source + " hold, but its tools and notify command are off until " + untilTrusted)
	case slices.ContainsFunc(file.Flow, func(step flow.Step) bool { return step.Args != nil || step.Undo != nil }):
		a.notice("The flow of " + file.Source + " holds, but makes no calls of its own until " + untilTrusted)
	}
	return file.Untrusted()
}

// raiseStepLimit lets a file's limit stand in for the default. The engine applies the lowest that is set.
func (a *app) raiseStepLimit(file *harness.Harness) {
	if a.settings.MaxSteps == defaultSettings().MaxSteps && !slices.Contains(a.overridden, "max-steps") {
		a.settings.MaxSteps = max(a.settings.MaxSteps, file.Limits.MaxSteps)
	}
}

func (s settings) grants(home string) ([]event.Grant, error) {
	var grants []event.Grant
	if s.AllowLoopback {
		grants = append(grants, event.Grant{Kind: event.GrantLoopback})
	}
	if s.AllowNetwork {
		grants = append(grants, event.Grant{Kind: event.GrantNetwork})
	}
	for _, name := range s.AllowEnv {
		grants = append(grants, event.Grant{Kind: event.GrantEnv, Subject: name})
	}
	for kind, paths := range map[event.GrantKind][]string{event.GrantRead: s.AllowRead, event.GrantWrite: s.AllowWrite} {
		for _, path := range paths {
			if path == "~" || strings.HasPrefix(path, "~/") {
				path = cmp.Or(home, "~") + path[1:]
			}
			path, err := filepath.Abs(path)
			if err == nil {
				path, err = filepath.EvalSymlinks(path)
			}
			if err != nil {
				return nil, usagef("--allow-%s needs a path that exists: %w", kind, err)
			}
			grants = append(grants, event.Grant{Kind: kind, Subject: path})
		}
	}
	return grants, nil
}
