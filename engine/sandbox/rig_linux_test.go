package sandbox

import (
	"bufio"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// kernel is a level with the newest Landlock that it may use, so that one
// machine also runs the paths that older kernels take.
type kernel struct {
	name  string
	level Level
	abi   int
}

func namespaced() []kernel {
	return []kernel{{"namespaces", Namespaces, 99}, {"namespaces without landlock", Namespaces, 0}}
}

func confined() []kernel {
	return append(namespaced(), kernel{"landlock", Landlock, 99}, kernel{"landlock 4", Landlock, abiTCP})
}

func everyLevel() []kernel {
	return []kernel{namespaced()[0], {"landlock", Landlock, 99}, {"none", None, 0}}
}

// rig is a sandbox with a fake home, which holds a key and the workspace.
type rig struct {
	testing.TB
	*Sandbox
	home, work, self string
	policy           Policy
}

func newRig(t testing.TB, k kernel) *rig {
	s := New(Options{Unconfined: k.level == None})
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	if s.Level() < k.level {
		t.Skipf("level %s is not available: %v", k.level, s.Weakness())
	}
	if k.level == Landlock && s.launcher.abi < abiTCP {
		t.Skip("this kernel's Landlock is older than version 4")
	}
	s.level, s.launcher.abi = k.level, min(k.abi, s.launcher.abi)
	home := resolve(t.TempDir())
	r := &rig{TB: t, Sandbox: s, home: home, work: filepath.Join(home, "work"), self: must(os.Executable())}
	write(t, home+"/.ssh/id", "fake key")
	write(t, home+"/.npmrc", "token=fake key")
	write(t, home+"/notes", "notes")
	write(t, r.work+"/file", "file")
	r.policy = Policy{
		Writable: []string{r.work},
		ReadOnly: []string{r.work + "/.git/hooks", r.work + "/.git/config", r.work + "/.cinch"},
		Hidden:   Secrets(home),
		Readable: []string{home, r.self},
	}
	return r
}

func each(t *testing.T, kernels []kernel, test func(*rig)) {
	for _, k := range kernels {
		t.Run(k.name, func(t *testing.T) { test(newRig(t, k)) })
	}
}

func (r *rig) command(script string) Command {
	return Command{Argv: []string{"sh", "-ec", script}, Dir: r.work, Env: []string{"HOME=" + r.home, "SELF=" + r.self}}
}

func (r *rig) run(script string) (string, int) {
	r.Helper()
	var output strings.Builder
	c := r.command(script)
	c.Stdout, c.Stderr = &output, &output
	p, err := r.Start(r.Context(), r.policy, c)
	if err != nil {
		r.Fatal(err)
	}
	code, err := p.Wait()
	if err != nil {
		r.Fatal(err)
	}
	return strings.TrimSpace(output.String()), code
}

// background starts a script and returns its first line.
func (r *rig) background(script string) (*Process, string) {
	r.Helper()
	out, in, err := os.Pipe()
	if err != nil {
		r.Fatal(err)
	}
	c := r.command(script)
	c.Stdout, c.Stderr = in, in
	p := must(r.Start(r.Context(), r.policy, c))
	go func() { _, _ = p.Wait(); in.Close() }()
	r.Cleanup(func() { p.Stop(); _, _ = p.Wait(); out.Close() })
	return p, strings.TrimSpace(must(bufio.NewReader(out).ReadString('\n')))
}

func (r *rig) allows(script, want string) {
	r.Helper()
	if output, code := r.run(script); code != 0 || output != want {
		r.Errorf("%s: exit %d with %q, want %q", script, code, output, want)
	}
}

func (r *rig) refuses(script string) string {
	r.Helper()
	output, code := r.run(script)
	if code == 0 || code == 127 || strings.Contains(output, "fake key") {
		r.Errorf("%s: exit %d with %q, want a refusal", script, code, output)
	}
	return output
}

func (r *rig) explains(script string, want Refusal) {
	r.Helper()
	output := r.refuses(script)
	if got, _ := Explain(r.policy, output); got != want {
		r.Errorf("Explain(%q) = %+v, want %+v", output, got, want)
	}
}

func write(t testing.TB, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}
