package builtin

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cinch/engine/sandbox"
	"cinch/skills"
)

// Installer runs a skill's package managers in the sandbox, since installing
// runs a package's own code. They get the network and the user's settings for
// reaching a package index, and can write only to the skill's environment.
func Installer(box *sandbox.Sandbox, hidden []string, stream func(string)) skills.Runner {
	return func(ctx context.Context, environment string, argv []string) error {
		policy := sandbox.Policy{Writable: []string{environment}, Network: sandbox.AnyNetwork}
		policy.Hidden = slices.DeleteFunc(slices.Clone(hidden), func(path string) bool {
			return strings.HasSuffix(path, ".npmrc") || strings.HasSuffix(path, "pip.conf")
		})
		for _, variable := range os.Environ() {
			name, value, _ := strings.Cut(variable, "=")
			if isIndexSetting(strings.ToUpper(name)) {
				policy.PassEnv = append(policy.PassEnv, name)
				// A setting may name a folder of wheels or a certificate.
				for _, word := range strings.Fields(value) {
					if path := strings.TrimPrefix(word, "file://"); filepath.IsAbs(path) {
						policy.Readable = append(policy.Readable, path)
					}
				}
			}
		}
		output := &capture{stream: stream}
		process, err := box.Start(ctx, policy, sandbox.Command{Argv: argv, Dir: environment, Env: unattended(), Stdout: output, Stderr: output})
		if err != nil {
			return err
		}
		code, err := process.Wait()
		if err != nil || code == 0 {
			return err
		}
		lines := strings.Split(strings.TrimSpace(output.String()), "\n")
		return fmt.Errorf("exit %d: %s", code, strings.Join(lines[max(len(lines)-3, 0):], " "))
	}
}

func isIndexSetting(name string) bool {
	return strings.HasPrefix(name, "PIP_") || strings.HasPrefix(name, "NPM_CONFIG_") || strings.HasSuffix(name, "_PROXY") ||
		slices.Contains([]string{"SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "NODE_EXTRA_CA_CERTS"}, name)
}
