package sandbox

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestWritesStayInTheWorkspace(t *testing.T) {
	each(t, confined(), func(r *rig) {
		r.allows("mkdir d; echo new > d/f; mv d/f g; cat g ~/notes > /dev/stdout 2> /dev/null", "new\nnotes")
		r.explains("echo x > ~/new", Refusal{RefusedPath, r.home + "/new", true})
		r.refuses("rm ~/notes")
		r.refuses("ln -s ~/notes link; echo x > link")
		r.refuses("ln ~/notes hard")
		r.policy.Writable = append(r.policy.Writable, r.home+"/notes")
		r.allows("echo granted > ~/notes; cat ~/notes", "granted")
	})
}

func TestUnlistedFoldersAreReadOnly(t *testing.T) {
	cache, _ := os.UserCacheDir()
	outside, err := os.MkdirTemp(cache, "cinch-test-")
	if err != nil || must(newRules(Policy{}, privateFolders())).at(resolve(outside)) == private {
		os.Remove(outside)
		t.Skip("there is no writable folder outside /tmp")
	}
	defer os.RemoveAll(outside)
	write(t, outside+"/file", "seen")
	each(t, confined(), func(r *rig) {
		r.allows("cat "+outside+"/file", "seen")
		r.refuses("touch " + outside + "/new")
	})
}

func TestCacheOutlastsTheSandbox(t *testing.T) {
	cache := t.TempDir() + "/cache"
	for _, script := range []string{`mkdir -p "$GOCACHE"; echo kept | tee "$GOCACHE/f"`, `cat "$GOCACHE/f"`} {
		each(t, confined(), func(r *rig) {
			r.options.CacheDir = cache
			r.allows(script, "kept")
		})
	}
}

func TestHiddenPaths(t *testing.T) {
	each(t, confined(), func(r *rig) {
		r.explains("cat ~/.ssh/id", Refusal{RefusedPath, r.home + "/.ssh/id", false})
		r.explains("cat ~/.npmrc", Refusal{RefusedPath, r.home + "/.npmrc", false})
		r.refuses("ln -s ~/.ssh/id link; cat link")
		r.refuses("echo x > ~/.ssh/authorized_keys")
		r.refuses("cat /proc/$PPID/root$HOME/.ssh/id")
		write(r, r.home+"/.ssh/shown/file", "shown")
		r.policy.Readable = append(r.policy.Readable, r.home+"/.ssh/shown")
		r.allows("cat ~/.ssh/shown/file", "shown")
		r.refuses("cat ~/.ssh/id")
	})
}

func TestProtectedPathsInTheWorkspace(t *testing.T) {
	each(t, namespaced(), func(r *rig) {
		write(r, r.work+"/.git/hooks/sample", "")
		write(r, r.work+"/.git/config", "old")
		write(r, r.work+"/deep/.env", "fake key")
		if err := os.Symlink("file", r.work+"/settings"); err != nil {
			r.Fatal(err)
		}
		r.policy.ReadOnly = append(r.policy.ReadOnly, r.work+"/settings")
		r.policy.Hidden = append(r.policy.Hidden, r.work+"/deep/.env")
		r.allows("echo x > .git/index", "")
		r.explains("touch .git/hooks/pre-commit", Refusal{RefusedPath, ".git/hooks/pre-commit", true})
		for _, script := range []string{
			"echo x >> .git/config", "mv .git/index .git/config", "mv .git aside", "umount .git/hooks",
			"mkdir -p .cinch; touch .cinch/config", "rmdir .cinch",
			"echo x > settings", "rm settings", "cat deep/.env", "mv deep aside",
		} {
			r.refuses(script)
		}
		if exists(r.work + "/.cinch") {
			r.Error("the placeholder was left behind")
		}
		// As git does it: a new file takes the old one's name.
		write(r, r.work+"/new", "replaced")
		if err := os.Rename(r.work+"/new", r.work+"/.git/config"); err != nil {
			r.Fatal(err)
		}
		r.refuses("echo x >> .git/config")
		r.allows("cat .git/config", "replaced")
	})
}

func TestPlaceholderLastsUntilItsLastCommand(t *testing.T) {
	each(t, namespaced()[:1], func(r *rig) {
		p, _ := r.background("echo ready; exec sleep 600")
		r.allows("true", "")
		if !exists(r.work + "/.cinch") {
			r.Error("one command removed a placeholder that another relies on")
		}
		p.Stop()
		must(p.Wait())
		if exists(r.work + "/.cinch") {
			r.Error("the placeholder was left behind")
		}
	})
}

func TestMounts(t *testing.T) {
	each(t, namespaced(), func(r *rig) {
		view := r.home + "/.ssh/view"
		write(r, view+"/a", "a")
		r.policy.Mounts = []Mount{{view, "/cinch-test"}, {view, "/usr/cinch-test/deep"}}
		r.allows("cat /cinch-test/a /usr/cinch-test/deep/a", "aa")
		r.refuses("touch /cinch-test/new")
		r.refuses("touch /new")
		p, _ := r.background("echo ready; timeout 60 sh -c 'until test -e /cinch-test/b; do sleep 0.01; done'")
		write(r, view+"/b", "b")
		if code := must(p.Wait()); code != 0 {
			r.Errorf("a file added later did not show: exit %d", code)
		}
	})
}

func TestTemporaryFolderIsPrivateAndLasts(t *testing.T) {
	each(t, confined(), func(r *rig) {
		other := r.TempDir() + "/other"
		write(r, other, "fake key")
		r.refuses("cat " + other)
		r.allows(`echo kept > "$TMPDIR/f"; mkdir -p "$TMPDIR/a/b"; chmod 500 "$TMPDIR/a"`, "")
		r.allows(`cat "$TMPDIR/f"`, "kept")
		if r.level == Namespaces {
			r.allows("cat /tmp/f", "kept")
		}
		if err := r.Close(); err != nil || exists(string(r.scratch)) {
			r.Errorf("Close left the temporary folder: %v", err)
		}
	})
}

func TestNoPrivilegesAndNoTerminal(t *testing.T) {
	each(t, confined(), func(r *rig) {
		r.allows("grep -cE '^Cap(Prm|Eff|Amb):.0+$' /proc/self/status", "3")
		r.allows(`test "$(cut -d' ' -f6,7 /proc/self/stat)" = "$$ 0"`, "") // its own session, with no terminal
		r.allows("ls /proc/self/fd | xargs", "0 1 2 3")
		if r.level == Namespaces {
			r.refuses("unshare -U true")
		}
	})
}

func TestEnvironment(t *testing.T) {
	t.Setenv("SHOP_TOKEN", "fake key")
	each(t, confined(), func(r *rig) {
		r.explains("set -u; echo $SHOP_TOKEN", Refusal{Kind: RefusedVariable, Subject: "SHOP_TOKEN"})
		r.policy.PassEnv = []string{"SHOP_TOKEN"}
		r.allows("echo $SHOP_TOKEN $HOME", "fake key "+r.home)
	})
	each(t, []kernel{{"none", None, 0}}, func(r *rig) { r.allows("echo $SHOP_TOKEN", "fake key") })
}

func TestGit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	each(t, confined(), func(r *rig) {
		write(r, r.home+"/.gitconfig", "[user]\nname = tester\nemail = tester@example.com\n")
		r.allows("git init -q -b main", "")
		r.allows("git add -A; git commit -qm first; git log --format=%an; git ls-files", "tester\nfile")
	})
}

// TestAsOrdinaryUser runs the package's tests again without root's privileges.
func TestAsOrdinaryUser(t *testing.T) {
	const nobody = 65534
	if os.Geteuid() != 0 {
		t.Skip("the tests already run as an ordinary user")
	}
	dir := must(os.MkdirTemp("", "cinch-test-"))
	defer os.RemoveAll(dir)
	if err := os.Chown(dir, nobody, nobody); err != nil {
		t.Skipf("there is no other user: %v", err)
	}
	binary := filepath.Join(dir, "test")
	if err := os.WriteFile(binary, must(os.ReadFile(must(os.Executable()))), 0o755); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(binary, "-test.v", "-test.timeout=2m")
	cmd.Dir, cmd.Env = dir, []string{"PATH=/usr/bin:/bin", "HOME=" + dir}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	t.Logf("%d passed, %d skipped", strings.Count(string(output), "--- PASS"), strings.Count(string(output), "--- SKIP"))
}
