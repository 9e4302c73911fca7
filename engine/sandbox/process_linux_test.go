package sandbox

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"
)

// family starts a child and a daemon. All three share one lock, so the lock is
// free only when the last of them has died.
const family = `exec 9> lock; flock 9; sleep 600 & (setsid sh -c 'touch up; exec sleep 600' &)
until test -e up; do sleep 0.01; done; echo "ready $TMPDIR"; `

func (r *rig) familyLives() bool {
	lock := flock.New(r.work + "/lock")
	defer lock.Close()
	return !must(lock.TryLock())
}

func eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !condition(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func TestStopEndsOneWholeTree(t *testing.T) {
	each(t, everyLevel(), func(r *rig) {
		bystander, _ := r.background("echo ready; until test -e go; do sleep 0.01; done")
		p, _ := r.background(family + "wait")
		r.allows("true", "")
		if !r.familyLives() {
			r.Fatal("the family died with another command")
		}
		p.Stop()
		if code := must(p.Wait()); code != 137 || r.familyLives() {
			r.Errorf("after Stop: exit %d, alive %v", code, r.familyLives())
		}
		write(r, r.work+"/go", "")
		if code := must(bystander.Wait()); code != 0 {
			r.Errorf("the other command exited with %d", code)
		}
	})
}

func TestExitEndsWhatHoldsThePipes(t *testing.T) {
	each(t, everyLevel(), func(r *rig) {
		if _, code := r.run(family + "exit 3"); code != 3 || r.familyLives() {
			r.Errorf("exit %d, alive %v", code, r.familyLives())
		}
	})
}

func TestContextAndCloseEndTheTree(t *testing.T) {
	for _, byClose := range []bool{false, true} {
		each(t, everyLevel(), func(r *rig) {
			ctx, cancel := context.WithCancel(r.Context())
			defer cancel()
			p := must(r.Start(ctx, r.policy, r.command(family+"wait")))
			eventually(r, "the daemon runs", func() bool { return exists(r.work + "/up") })
			if !byClose {
				cancel()
			} else if err := r.Close(); err != nil {
				r.Fatal(err)
			}
			if code := must(p.Wait()); code != 137 || r.familyLives() {
				r.Errorf("exit %d, alive %v", code, r.familyLives())
			}
		})
	}
}

func TestParentsDeathEndsTheTreeAndLeavesNothing(t *testing.T) {
	each(t, everyLevel(), func(r *rig) {
		temp := r.TempDir()
		parent := exec.Command(r.self, "play", "parent", family+"wait")
		parent.Dir, parent.Env = r.work, append(os.Environ(), "LEVEL="+r.level.String(), "TMPDIR="+temp)
		output := bufio.NewReader(must(parent.StdoutPipe()))
		if err := parent.Start(); err != nil {
			r.Fatal(err)
		}
		line, _ := output.ReadString('\n')
		lived := r.familyLives()
		_ = parent.Process.Kill()
		_ = parent.Wait()
		if !lived {
			r.Fatalf("the family never started: %q", line)
		}
		eventually(r, "the family is dead and the folders are clean", func() bool {
			return !r.familyLives() && !exists(r.work+"/.cinch") && len(must(os.ReadDir(temp))) == 0
		})
	})
}

func TestADeadHelperIsReplaced(t *testing.T) {
	each(t, everyLevel(), func(r *rig) {
		r.allows("true", "")
		for _, h := range r.launcher.helpers {
			_ = h.cmd.Process.Kill()
			<-h.exited
		}
		r.allows("echo again", "again")
	})
}

func TestStreams(t *testing.T) {
	each(t, everyLevel(), func(r *rig) {
		r.allows("cat; echo 1; echo 2 >&2; echo 3", "1\n2\n3")
		input := strings.Repeat("line\n", 200_000)
		var stdout, stderr strings.Builder
		c := Command{Argv: []string{"sh", "-c", `cat; printf %s "$0" >&2`, "\xff"}, Dir: r.work}
		c.Stdin, c.Stdout, c.Stderr = strings.NewReader(input), &stdout, &stderr
		must(must(r.Start(r.Context(), r.policy, c)).Wait())
		if stdout.String() != input || stderr.String() != "\xff" {
			r.Errorf("got %d of %d bytes, and %q on stderr", stdout.Len(), len(input), stderr.String())
		}
	})
}

func TestBadCommandsAreErrors(t *testing.T) {
	each(t, confined(), func(r *rig) {
		for want, c := range map[string]Command{
			"no program":     {},
			"not found":      {Argv: []string{"cinch-no-such-program"}, Dir: r.work},
			"working folder": {Argv: []string{"true"}, Dir: r.work + "/missing"},
		} {
			if _, err := r.Start(r.Context(), r.policy, c); err == nil || !strings.Contains(err.Error(), want) {
				r.Errorf("got %v, want %q", err, want)
			}
		}
		if _, err := r.Start(r.Context(), Policy{Hidden: []string{".ssh"}}, r.command("true")); err == nil {
			r.Error("a relative path in a policy was accepted")
		}
		r.allows("true", "")
	})
}

// BenchmarkCommand runs true; the sandbox's cost is the difference from "exec".
func BenchmarkCommand(b *testing.B) {
	b.Run("exec", func(b *testing.B) {
		for b.Loop() {
			must(exec.Command("true").Output())
		}
	})
	run := func(name string, k kernel, network Network) {
		b.Run(name, func(b *testing.B) {
			r := newRig(b, k)
			write(b, r.work+"/.git/config", "")
			r.policy.Network = network
			for b.Loop() {
				must(must(r.Start(b.Context(), r.policy, Command{Argv: []string{"true"}, Dir: r.work})).Wait())
			}
		})
	}
	for _, k := range everyLevel() {
		run(k.name, k, NoNetwork)
	}
	run("namespaces with loopback", namespaced()[0], Loopback)
}
