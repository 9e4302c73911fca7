package sandbox

import "path/filepath"

// Secrets lists the usual places of keys and credentials for the user whose
// home folder is given. They need not exist.
func Secrets(home string) []string {
	if home == "" {
		return nil
	}
	paths := []string{
		// Keys and password stores.
		".ssh", ".gnupg", ".password-store", ".pki", ".local/share/keyrings", ".local/share/kwalletd",
		".config/op", ".config/sops", ".config/age", ".vault-token", ".Xauthority", "Library/Keychains",
		// Clouds and clusters.
		".aws", ".azure", ".config/gcloud", ".oci", ".kube", ".docker/config.json", ".config/containers/auth.json",
		".config/doctl", ".config/rclone", ".s3cfg", ".boto", ".terraformrc", ".terraform.d/credentials.tfrc.json",
		// Code hosts and package registries.
		".netrc", ".git-credentials", ".config/git/credentials", ".config/gh", ".config/glab-cli", ".config/hub",
		".npmrc", ".pypirc", ".gem/credentials", ".cargo/credentials", ".cargo/credentials.toml",
		".m2/settings.xml", ".gradle/gradle.properties", ".config/composer/auth.json",
		".cache/huggingface/token", ".cache/huggingface/stored_tokens", ".huggingface", ".ollama/id_ed25519",
		// Databases, and histories, which hold whatever was typed.
		".pgpass", ".my.cnf", ".bash_history", ".zsh_history", ".local/share/fish/fish_history",
		".python_history", ".psql_history", ".mysql_history",
		// Browsers and mail.
		".mozilla", ".thunderbird", ".config/google-chrome", ".config/chromium", ".config/BraveSoftware",
		"Library/Cookies", "Library/Application Support/Google/Chrome", "Library/Application Support/Firefox",
	}
	for i, path := range paths {
		paths[i] = filepath.Join(home, path)
	}
	return paths
}
