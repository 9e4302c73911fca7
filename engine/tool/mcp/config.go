package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/joho/godotenv"
)

// Config is one server's entry, in the spelling of any popular client. An entry that cannot be used fails only its own server.
type Config struct {
	Type          string `json:"type"`
	TransportType string `json:"transportType"`

	Command     Command           `json:"command"`
	Args        []string          `json:"args"`
	Env         map[string]string `json:"env"`
	Environment map[string]string `json:"environment"`
	EnvFile     string            `json:"envFile"`
	Cwd         string            `json:"cwd"`

	URL         string            `json:"url"`
	ServerURL   string            `json:"serverUrl"`
	HTTPURL     string            `json:"httpUrl"`
	Headers     map[string]string `json:"headers"`
	HTTPHeaders map[string]string `json:"http_headers"`
	TokenIn     string            `json:"bearer_token_env_var"`

	Disabled bool  `json:"disabled"`
	Enabled  *bool `json:"enabled"`

	Tools              ToolNames `json:"tools"`
	EnabledTools       ToolNames `json:"enabled_tools"`
	IncludeTools       ToolNames `json:"includeTools"`
	DisabledTools      ToolNames `json:"disabledTools"`
	CodexDisabledTools ToolNames `json:"disabled_tools"`
	ExcludeTools       ToolNames `json:"excludeTools"`

	// Folder holds the file that has the entry, if one does.
	Folder string `json:"-"`
	// Fault says why the entry could not be read.
	Fault error `json:"-"`
}

// Command is a program's name, a list of it and its arguments, or a mapping of both.
type Command struct {
	Path string            `json:"path"`
	Args []string          `json:"args"`
	Env  map[string]string `json:"env"`
}

func (c *Command) UnmarshalYAML(unmarshal func(any) error) error {
	type mapping Command
	if unmarshal(&c.Path) == nil {
		return nil
	}
	if unmarshal(&c.Args) == nil && len(c.Args) > 0 {
		c.Path, c.Args = c.Args[0], c.Args[1:]
		return nil
	}
	return unmarshal((*mapping)(c))
}

func (c Config) isOff() bool { return c.Disabled || c.Enabled != nil && !*c.Enabled }

func (c Config) address() string { return cmp.Or(c.URL, c.ServerURL, c.HTTPURL) }

func (c Config) kind() string {
	return strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(cmp.Or(c.Type, c.TransportType)))
}

// check reports an entry that names no way to its server.
func (c Config) check() error {
	isProgram := slices.Contains([]string{"stdio", "local"}, c.kind())
	switch {
	case c.Fault != nil:
		return c.Fault
	case (c.Command.Path == "") == (c.address() == ""):
		return errors.New("it needs either a command or a url")
	case !isProgram && !slices.Contains([]string{"", "http", "streamablehttp", "sse", "remote"}, c.kind()):
		return fmt.Errorf("its type is %q, and must be stdio, http or sse", c.Type)
	case c.kind() != "" && isProgram != (c.Command.Path != ""):
		return fmt.Errorf("its type is %s, but only stdio has a command, and the others a url", c.Type)
	}
	return nil
}

// Words are those of its command line, with their variables filled in, and the folder in which that starts.
func (c Config) Words(workspace string) (words []string, folder string) {
	return (&expander{workspace: workspace, folder: c.Folder}).commandLine(c)
}

// variable matches ${NAME}, ${NAME:-default}, ${env:NAME}, ${input:NAME}, {env:NAME} and {file:PATH}.
var variable = regexp.MustCompile(`(?:\$\{(?:env:|(input):)?|\{env:)([\w.-]+?)(:-[^}]*)?\}|\{file:([^{}]+)\}`)

// expander fills in variables, and remembers the first that is not set.
type expander struct {
	workspace, folder string
	err               error
}

func (e *expander) expand(text string) string {
	home, _ := os.UserHomeDir()
	editors := map[string]string{
		"workspaceFolder": e.workspace, "workspaceFolderBasename": filepath.Base(e.workspace), "userHome": home, "pathSeparator": string(filepath.Separator),
	}
	return variable.ReplaceAllStringFunc(text, func(written string) string {
		m := variable.FindStringSubmatch(written)
		if m[4] != "" {
			return e.content(m[4])
		}
		name := m[2]
		// An editor would ask for it.
		if m[1] != "" {
			name = strings.ToUpper(strings.NewReplacer("-", "_", ".", "_").Replace(name))
		}
		value, set := os.LookupEnv(name)
		if value = cmp.Or(value, editors[name]); value == "" && m[3] != "" {
			return m[3][len(":-"):]
		}
		if !set && value == "" && e.err == nil {
			e.err = fmt.Errorf("the variable %s is not set", name)
		}
		return value
	})
}

// content reads a file, whose path starts at the folder of the entry.
func (e *expander) content(path string) string {
	if path = e.path(path); !filepath.IsAbs(path) {
		path = filepath.Join(cmp.Or(e.folder, e.workspace), path)
	}
	content, err := os.ReadFile(path)
	e.err = cmp.Or(e.err, err)
	return strings.TrimSpace(string(content))
}

var bareVariable = regexp.MustCompile(`^(?:Bearer )?\$([A-Z_][A-Z0-9_]*)$`)

// value also takes a bare $NAME that is set and is all of the value, since a password may have a dollar too.
func (e *expander) value(text string) string {
	if m := bareVariable.FindStringSubmatch(text); m != nil && os.Getenv(m[1]) != "" {
		return strings.Replace(text, "$"+m[1], os.Getenv(m[1]), 1)
	}
	return e.expand(text)
}

// path also takes ~/ for the home folder.
func (e *expander) path(text string) string {
	if below, ok := strings.CutPrefix(text, "~/"); ok {
		text = "${userHome}/" + below
	}
	return e.expand(text)
}

func (e *expander) inWorkspace(text string) string {
	if text = e.path(text); !filepath.IsAbs(text) {
		return filepath.Join(e.workspace, text)
	}
	return text
}

var (
	commandWord = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|\S)+`)
	inQuotes    = regexp.MustCompile(`"([^"]*)"|'([^']*)'`)
)

// commandLine splits a command that has spaces, unless a program has that whole name.
func (e *expander) commandLine(c Config) (words []string, folder string) {
	folder, words = e.inWorkspace(c.Cwd), []string{c.Command.Path}
	if split := commandWord.FindAllString(c.Command.Path, -1); len(split) > 1 && !canRun(folder, e.path(c.Command.Path)) {
		words = split
		for i, word := range words {
			words[i] = inQuotes.ReplaceAllString(word, "$1$2")
		}
	}
	args := slices.Concat(words[1:], c.Command.Args, c.Args)
	words = []string{e.path(words[0])}
	for _, arg := range args {
		words = append(words, e.expand(arg))
	}
	return words, folder
}

func canRun(folder, name string) bool {
	return slices.ContainsFunc([]string{name, filepath.Join(folder, name)}, func(path string) bool {
		_, err := exec.LookPath(path)
		return err == nil
	})
}

func (e *expander) environment(c Config) []string {
	values := map[string]string{}
	if c.EnvFile != "" {
		read, err := godotenv.Read(e.inWorkspace(c.EnvFile))
		// A parser's error would quote the file.
		if maps.Copy(values, read); err != nil {
			e.err = cmp.Or(e.err, fmt.Errorf("its envFile %s is missing or not valid", c.EnvFile))
		}
	}
	for _, given := range []map[string]string{c.Command.Env, c.Environment, c.Env} {
		for name, value := range given {
			values[name] = e.value(value)
		}
	}
	environment := os.Environ()
	for name, value := range values {
		environment = append(environment, name+"="+value)
	}
	return environment
}
