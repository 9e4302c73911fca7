package workspace

import (
	"path"
	"slices"
	"strings"
)

// IsSecret reports whether a file is one that usually holds a project's secrets: its variables, keys or credentials.
func IsSecret(name string) bool {
	name = strings.TrimSuffix(strings.ToLower(path.Base(name)), "~")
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
