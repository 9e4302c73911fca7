package builtin

import "testing"

func TestIsEnvFile(t *testing.T) {
	for name, want := range map[string]bool{
		".env": true, "app/.ENV.local": true, ".envrc": true, ".envrc.local": true, "deploy/prod.env": true,
		".env.example": false, ".envrc.sample": false, "template.env": false, "env": false, "app.env.go": false, ".env/pyvenv.cfg": false,
	} {
		if got := isEnvFile(name); got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
