package workspace

import "testing"

func TestIsSecret(t *testing.T) {
	for name, want := range map[string]bool{
		".env": true, "app/.ENV.local": true, ".envrc": true, ".envrc.local": true, "deploy/prod.env": true,
		".env~": true, "keys/id_rsa": true, "tls.KEY": true, "credentials.json": true, "id_rsa.pub": false, "secrets.go": false,
		".env.example": false, ".envrc.sample": false, "template.env": false, "env": false, "app.env.go": false, ".env/pyvenv.cfg": false,
	} {
		if got := IsSecret(name); got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
