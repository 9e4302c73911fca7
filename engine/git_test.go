package engine_test

import (
	"os/exec"
	"strings"
	"testing"

	"cinch/engine/event"

	"cinch/skills"
)

// gitRig is a confined session whose files are the one commit of a repository.
func gitRig(t *testing.T, files map[string]string) *rig {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	t.Setenv("GIT_CONFIG_GLOBAL", "/dev/null")
	r := newRig(t, files)
	r.confine()
	r.config.Without = []string{"effects"}
	r.git("init -q -b main")
	r.git("config user.name tester")
	r.git("config user.email tester@example.com")
	r.git("add -A")
	r.git("commit -qm first")
	return r
}

// git runs outside the sandbox, as the user would.
func (r *rig) git(args string) string {
	r.Helper()
	output, err := exec.Command("git", append([]string{"-C", r.workspace}, strings.Fields(args)...)...).CombinedOutput()
	if err != nil {
		r.Fatalf("git %s: %v\n%s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

// shell returns what the model is shown of a command.
func (r *rig) shell(command string) string {
	r.Helper()
	return r.use("shell", commandArgs(command)).View
}

func TestACommitIsAChangeAndAStatusIsNone(t *testing.T) {
	r := gitRig(t, map[string]string{"a": "one"})
	r.config.Without = nil
	r.equal(r.shell("git status -s"), "[No output.]\n[No file changed.]")
	r.write("a", "two")
	r.equal(r.shell("git add a"), "The git repository changed.")
	r.equal(r.shell("git commit -q --allow-empty -m second"), "The git repository changed.")
	r.equal(last[event.End](r).Facts.Lines(), []string{"no file changed", "the git repository changed"})
}

func TestOutsideARepositoryACommandFindsOnlyTheUsersFiles(t *testing.T) {
	r := newRig(t, map[string]string{"a": "one"})
	r.confine()
	r.equal(r.shell("find . -type f"), "./a")
}

func TestGitStashesAndCleansWhereThereIsNoCinchFolder(t *testing.T) {
	r := gitRig(t, map[string]string{"a": "one"})
	r.write("new", "mine")
	r.equal(r.shell("git stash -qu && ls && git stash pop >/dev/null"), "a")
	r.equal(r.read("new"), "mine")
	r.equal(r.shell("git clean -fd"), "Removing new")

	refused := r.shell("mkdir -p .cinch; echo 'yes: true' > .cinch/config.yaml")
	r.has(refused, "call write_file")
	r.lacks(refused, "--allow-write")
	r.equal(r.git("status --short --ignored"), "")
}

func TestGitCommitsFromASubfolderAndALinkedWorktree(t *testing.T) {
	r := gitRig(t, map[string]string{"top": "one", "sub/a": "one"})
	hooks, config := r.path(".git/hooks"), r.path(".git/config")
	r.git("worktree add -q ../linked")
	for _, folder := range []string{"sub", "../linked"} {
		r.tools.Workspace = r.path(folder)
		r.equal(r.shell("echo two > a && git add -A && git commit -qm second && git show --format= --name-status | wc -l"), "1")
		r.has(r.shell("touch "+hooks+"/pre-commit"), "The sandbox refused")
		r.has(r.shell("echo >> "+config), "The sandbox refused")
		r.shell("echo two > " + r.path("top"))
		r.equal(r.read("top"), "one")
	}
	r.has(r.shell("echo . > "+r.path(".git/worktrees/linked/commondir")), "The sandbox refused")

	r.write("../forged/.git", "gitdir: "+r.path(".git/worktrees/linked"))
	r.tools.Workspace = r.path("../forged")
	r.shell("echo wrote > " + r.path(".git/new"))
	r.equal(r.read(".git/new"), "")
}

func TestGitPassesOverATrackedGuardedScript(t *testing.T) {
	const script = ".agents/skills/greeter/scripts/greet.sh"
	files := greeter(greeterManifest)
	files["a"] = "one"
	r := gitRig(t, files)
	committed := r.git("rev-parse HEAD:" + script)
	for _, command := range []string{
		"git status --short",
		"echo two > a && git add -A && git commit -qm second",
		"echo three > a && git commit -qam third",
		"echo four > a && git stash -q && git stash pop >/dev/null && git checkout -q . && git reset -q --hard",
	} {
		r.equal(r.shell(command), "[No output.]")
	}
	r.equal(r.git("rev-list --count HEAD"), "3")
	r.shell("git status; for f in .agents/skills/*/scr*/*; do sh $f; done")
	r.equal(r.read("greeted"), "")

	r.write(script, "echo mine\n")
	r.equal(r.shell("echo five > a && git add -A && git commit -qm fifth"), "[No output.]")
	r.equal(r.git("rev-parse HEAD:"+script), committed)
	r.equal(r.git("status --short"), "M "+script)
}

func TestGitPassesOverUntrackedProtectedFiles(t *testing.T) {
	r := gitRig(t, map[string]string{"a": "one"})
	for name, content := range greeter(greeterManifest) {
		r.write(name, content)
	}
	r.refresh()
	r.write(".cinch/config.yaml", "")
	r.write(".git/ignored", "*.log")
	r.git("config core.excludesFile " + r.path(".git/ignored"))
	r.write("new", "mine")
	r.write("debug.log", "")
	r.equal(r.shell("git stash -qu && ls && git stash pop >/dev/null"), "a\ndebug.log")
	r.equal(r.shell("git add -A && git diff --cached --name-only"),
		".agents/skills/greeter/SKILL.md\n.agents/skills/greeter/harness.yaml\n.cinch/config.yaml\nnew")
}

func TestGitKeepsTheFilesOfADisabledSkill(t *testing.T) {
	r := gitRig(t, map[string]string{".agents/skills/off/SKILL.md": skillFile("off", "Is off.", "Nothing.")})
	check(t, r.library.Do(t.Context(), skills.Disable, []string{"off"}))
	r.equal(r.shell("git add -A && git status --short"), "[No output.]")
}
