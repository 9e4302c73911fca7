package workspace

import (
	"path"
	"slices"
	"strings"
)

// IsSecret reports whether a file is one that usually holds a project's secrets: its variables, keys or credentials.
func IsSecret(name string) bool {
	name = strings.ToLower(path.Base(name))
	for _, backup := range []string{"~", ".bak", ".orig", ".old"} {
		name = strings.TrimSuffix(name, backup)
	}
	isPattern := slices.ContainsFunc(strings.Split(name, "."), func(part string) bool {
		return part == "example" || part == "sample" || part == "template"
	})
	isSecret := slices.ContainsFunc([]string{
		"*.env", ".env.*", ".envrc*", ".npmrc", ".pypirc", ".netrc", ".pgpass", ".git-credentials",
		"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "*.pem", "*.key", "credentials", "credentials.json", "secrets.json", "secrets.y*ml", "secrets.toml",
	}, func(pattern string) bool {
		matched, _ := path.Match(pattern, name)
		return matched
	})
	return isSecret && !isPattern
}

// sharesLine reports whether a text has a line of one of the secrets. A very short line, such as a brace, tells nothing.
func sharesLine(text string, secrets []string) bool {
	const telling = 4
	for _, secret := range secrets {
		for line := range strings.Lines(secret) {
			if line = strings.TrimSpace(line); len(line) > telling && strings.Contains(text, line) {
				return true
			}
		}
	}
	return false
}
