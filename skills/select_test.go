//go:build unix

package skills_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"cinch/engine/event"
	"cinch/skills"
)

func (r *rig) shelf() *skills.Shelf {
	shelf := r.Shelf()
	r.Cleanup(func() { r.check(shelf.Close()) })
	return shelf
}

func (r *rig) choose(name string) *skills.Selection {
	r.Helper()
	return must(r.shelf().Select(r.Context(), name, skills.Model))(r)
}

func TestSelectTrustsNeitherTheCatalogNorTheCache(t *testing.T) {
	r := newRig(t)
	r.skill("src/a", "x")
	r.add("src")
	r.write("src/a/run.sh", "echo new")
	selection := r.choose("a")
	r.equal(selection.Load("").Files, []string{"run.sh"})

	cached := r.path("cache/skills/snapshots/" + selection.Skill.Hash + "/run.sh")
	r.check(errors.Join(os.Remove(cached), os.WriteFile(cached, []byte("echo bad"), 0o755)))
	var sessions sync.WaitGroup
	for range 4 {
		shelf := r.shelf()
		sessions.Go(func() {
			folder, err := shelf.Folder(t.Context(), "a", nil)
			content, _ := os.ReadFile(filepath.Join(folder, "run.sh"))
			r.equal([]any{string(content), err}, []any{"echo new", nil})
		})
	}
	sessions.Wait()

	r.check(os.RemoveAll(r.path("src/a")))
	_, err := r.shelf().Select(t.Context(), "a", skills.Model)
	r.has(err, "deprecated")
}

func TestAFailedStationStillGivesTheBody(t *testing.T) {
	r := newRig(t)
	r.write("cache/skills/snapshots", "a file where the folder belongs")
	loaded := r.choose("batch-qc").Load("")
	r.has(loaded.Text(), "materialize_error: materialise", "check.sh")
}

func TestPackagesAreInstalledOnceAndAgainWhenTheyChange(t *testing.T) {
	r := newRig(t)
	r.skill("src/a", "x\nmetadata: {requires: {npm: [left-pad]}}")
	r.write("src/a/harness.yaml", "requires:\r\n  python: [./cli]\r\n")
	r.write("src/a/cli/setup.py", "v1")
	r.write("src/a/requirements.txt", "\uFEFF# Tools\r\nrich>=13  # pretty\r\n\r\n--index-url https://example.invalid\r\n")
	r.write("src/a/scripts/x.py", "# /// script\n# dependencies = [\n#   \"httpx[cli]<1\",\n# ]\n# ///\n")
	r.add("src")
	var failure error
	install := func(selection *skills.Selection) string {
		selection.Install(t.Context(), func(_ context.Context, environment string, argv []string) error {
			if strings.Contains(strings.Join(argv, " "), "-m venv") {
				r.check(os.MkdirAll(filepath.Join(environment, "python", "bin"), 0o755))
				return os.WriteFile(filepath.Join(environment, "python", "bin", "python"), nil, 0o755)
			}
			return failure
		})
		return selection.Load("").MaterializeError
	}
	both := []string{`pip install "./cli" "httpx[cli]<1" "rich>=13"`, `npm install "left-pad"`}
	r.equal(r.choose("a").Installs(), both)
	failure = errors.New("no network")
	r.has(install(r.choose("a")), "no network", "--index-url")
	r.equal(r.choose("a").Installs(), both)
	failure = nil
	install(r.choose("a"))
	r.equal(len(r.choose("a").Installs()), 0)
	stage := must(r.shelf().Stage(t.Context(), nil, "python3 /skills/a/scripts/x.py"))(t)
	r.has(stage.Env, "PATH="+r.path("cache/skills/environments"), "NODE_PATH=")

	r.write("src/a/cli/setup.py", "v2")
	r.equal(r.choose("a").Installs(), both[:1])
}

func TestOnlySnapshotsThatNothingRefersToAreCollected(t *testing.T) {
	r := newRig(t)
	var hashes []string
	for _, description := range []string{"Loaded by a session.", "Never loaded.", "Current."} {
		r.skill("work/.agents/skills/a", description)
		r.refresh()
		hashes = append(hashes, r.choose("a").Skill.Hash)
	}
	loaded := event.Result{Effects: event.Effects{Loaded: []event.Skill{{Name: "a", Hash: hashes[0]}}}}
	r.check(r.db.Journal("w").Append(t.Context(), []event.Event{{Session: "s", Seq: 1, Body: loaded}}))
	kept := func() (kept []int) {
		r.check(r.Collect(t.Context()))
		for _, hash := range hashes {
			cached, _ := os.ReadDir(r.path("cache/skills/snapshots/" + hash))
			kept = append(kept, len(cached)+len(must(r.db.Files(t.Context(), hash))(t)))
		}
		return kept
	}
	r.equal(kept(), []int{2, 0, 2})
	r.check(r.db.RemoveSession(t.Context(), "s"))
	r.equal(kept(), []int{0, 0, 2})
}

func TestAHalfMadeEnvironmentIsMadeAgain(t *testing.T) {
	r := newRig(t)
	r.skill("src/a", "x")
	r.write("src/a/requirements.txt", "six")
	r.add("src")
	for range 2 {
		var commands [][]string
		r.choose("a").Install(t.Context(), func(_ context.Context, environment string, argv []string) error {
			commands = append(commands, argv)
			r.check(os.MkdirAll(filepath.Join(environment, "python", "bin"), 0o755))
			r.check(os.WriteFile(filepath.Join(environment, "python", "bin", "python"), nil, 0o755))
			return errors.New("interrupted before pip was there")
		})
		r.has(commands, "-m venv --clear")
	}
}

func TestBundledPackagesMayHaveExtrasOrBeWheels(t *testing.T) {
	r := newRig(t)
	r.skill("src/a", "x")
	r.write("src/a/requirements.txt", "-e ./cli[all]\nwheels/b-1-py3-none-any.whl\n")
	r.write("src/a/cli/setup.py", "v1")
	r.write("src/a/wheels/b-1-py3-none-any.whl", "v1")
	r.add("src")
	var packages []string
	r.choose("a").Install(t.Context(), func(_ context.Context, _ string, argv []string) error {
		packages = argv[len(argv)-2:]
		return nil
	})
	must(os.Stat(filepath.Join(strings.TrimSuffix(packages[0], "[all]"), "setup.py")))(t)
	must(os.Stat(packages[1]))(t)
}
