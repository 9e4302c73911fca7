package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// harmless is an allow-list, because a secret can have any name. Variables
// that hold a URL, such as proxies, stay out: they often carry a password.
const harmless = `PATH HOME USER LOGNAME SHELL LANG LANGUAGE TZ TERM NO_COLOR CI
	XDG_CONFIG_HOME XDG_DATA_HOME XDG_CONFIG_DIRS XDG_DATA_DIRS
	SSL_CERT_FILE SSL_CERT_DIR CURL_CA_BUNDLE REQUESTS_CA_BUNDLE NODE_EXTRA_CA_CERTS GIT_SSL_CAINFO
	GIT_AUTHOR_NAME GIT_AUTHOR_EMAIL GIT_COMMITTER_NAME GIT_COMMITTER_EMAIL GIT_CONFIG_GLOBAL EMAIL
	GOROOT GOPATH GOMODCACHE GOFLAGS GOTOOLCHAIN GOPRIVATE GOEXPERIMENT CGO_ENABLED
	CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS PKG_CONFIG_PATH LD_LIBRARY_PATH SDKROOT DEVELOPER_DIR
	PYENV_ROOT PYENV_VERSION VIRTUAL_ENV CONDA_PREFIX PYTHONPATH PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE
	NODE_PATH NVM_DIR VOLTA_HOME ASDF_DIR ASDF_DATA_DIR RBENV_ROOT GEM_HOME GEM_PATH
	CARGO_HOME RUSTUP_HOME RUSTUP_TOOLCHAIN JAVA_HOME DOTNET_ROOT
	SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT USERPROFILE APPDATA LOCALAPPDATA PROGRAMFILES PROGRAMDATA`

func passes(p Policy, name string) bool {
	return strings.HasPrefix(name, "LC_") || slices.Contains(p.PassEnv, name) ||
		slices.Contains(strings.Fields(harmless), strings.ToUpper(name))
}

// scrubbedEnv points tools away from the user's own temporary and cache
// folders, which are not writable. Later entries win.
func scrubbedEnv(p Policy, temp, cache string) []string {
	env := []string{
		"TMPDIR=" + temp, "TMP=" + temp, "TEMP=" + temp,
		"XDG_CACHE_HOME=" + cache,
		"GOCACHE=" + filepath.Join(cache, "go-build"),
		"npm_config_cache=" + filepath.Join(cache, "npm"),
		"npm_config_update_notifier=false",
	}
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); passes(p, name) {
			env = append(env, entry)
		}
	}
	return env
}
