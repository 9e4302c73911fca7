package config

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"

	"cinch/engine/harness"
	"cinch/engine/tool/mcp"
	"cinch/skills"
)

// MCPFile is read beside each config.yaml.
const MCPFile = "mcp.json"

// serverEntry keeps its own fault, so that one bad entry fails no other.
type serverEntry struct {
	mcp.Config
	// unknown is the first key that means nothing to cinch, and line where the entry starts.
	unknown string
	line    int
	// name is that of an entry in a list.
	name string
}

func (e *serverEntry) UnmarshalYAML(node ast.Node) error {
	e.line = node.GetToken().Position.Line
	if err := yaml.NodeToValue(node, &e.Config); err != nil {
		e.Fault = fmt.Errorf("its entry at line %d has a value of the wrong type", e.line)
	}
	var named struct{ Name string }
	if yaml.NodeToValue(node, &named) == nil {
		e.name = named.Name
	}
	// But for the name, these are other clients' own business.
	passedOver := []string{"name", "source", "timeout", "description", "autoApprove", "alwaysAllow", "trust", "gallery", "version", "settings"}
	for _, pair := range pairsOf(node) {
		if key := pair.Key.GetToken(); keysOf(reflect.TypeFor[mcp.Config]())[key.Value] == nil && !slices.Contains(passedOver, key.Value) {
			e.unknown, e.line = key.Value, key.Position.Line
			break
		}
	}
	return nil
}

type serverEntries map[string]serverEntry

// UnmarshalYAML also takes Continue's list of entries that have names.
func (e *serverEntries) UnmarshalYAML(unmarshal func(any) error) error {
	var list []serverEntry
	if unmarshal(&list) != nil {
		return unmarshal((*map[string]serverEntry)(e))
	}
	*e = serverEntries{}
	for i, entry := range list {
		name := cmp.Or(entry.name, "server")
		if _, taken := (*e)[name]; taken {
			name += strconv.Itoa(i + 1)
		}
		(*e)[name] = entry
	}
	return nil
}

// serversFile has each place in which a client lists its servers.
type serversFile struct {
	Servers serverEntries `yaml:"mcpServers"`
	VSCode  serverEntries `yaml:"servers"`
	Zed     serverEntries `yaml:"context_servers"`
	Codex   serverEntries `yaml:"mcp_servers"`
	// MCP holds the servers in OpenCode's file, and a key "servers" in VS Code's settings.
	MCP ast.Node `yaml:"mcp"`
}

func (f serversFile) all() (serverEntries, error) {
	all := serverEntries{}
	if pairs := pairsOf(f.MCP); len(pairs) > 0 {
		if i := slices.IndexFunc(pairs, func(p *ast.MappingValueNode) bool { return p.Key.GetToken().Value == "servers" }); i >= 0 {
			f.MCP = pairs[i].Value
		}
		if err := yaml.NodeToValue(f.MCP, &all); err != nil {
			return nil, err
		}
	}
	for _, more := range []serverEntries{f.Codex, f.Zed, f.VSCode, f.Servers} {
		maps.Copy(all, more)
	}
	return all, nil
}

// ReadServers lays a file's servers over s. It may be another agent's, with keys of its own.
func (s *Settings) ReadServers(path string) error {
	content, err := os.ReadFile(path)
	if IsAbsent(err) {
		return nil
	}
	if err == nil {
		content, err = asPlainJSON(path, content)
	}
	if err != nil {
		return err
	}
	var file serversFile
	locate, err := decodeSettings(path, content, &file)
	if err != nil {
		return err
	}
	entries, err := file.all()
	if _, unknown := decodeSettings(path, content, new(serversFile), yaml.Strict()); unknown != nil && len(entries) == 0 {
		s.Doubts = append(slices.Clip(s.Doubts), unknown.Error()+". It is ignored.")
	}
	s.addServers(path, entries)
	return locate(err)
}

// asPlainJSON takes the comments and trailing commas out of an editor's JSON, and converts TOML. YAML stays as it is.
func asPlainJSON(path string, content []byte) ([]byte, error) {
	text, err := skills.YAMLText(content)
	if err != nil {
		return nil, fmt.Errorf("%s: it %w", path, err)
	}
	if strings.EqualFold(filepath.Ext(path), ".toml") {
		var document any
		if err := toml.Unmarshal([]byte(text), &document); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		return json.Marshal(document)
	}
	if standard, err := hujson.Standardize([]byte(text + "\n")); err == nil {
		return standard, nil
	}
	return content, nil
}

// addServers leaves the map that s had as it is, since copies of the settings share it.
func (s *Settings) addServers(path string, more serverEntries) {
	all := serverEntries{}
	maps.Copy(all, s.MCPServers)
	for name, entry := range more {
		entry.Folder = filepath.Dir(path)
		all[name] = entry
	}
	s.MCPServers = all
	keys := slices.Sorted(maps.Keys(keysOf(reflect.TypeFor[mcp.Config]())))
	for _, name := range slices.Sorted(maps.Keys(more)) {
		if e := more[name]; e.unknown != "" {
			doubt := fmt.Sprintf("%s:%d: unknown field %q; the nearest valid key is %s. It is ignored.", path, e.line, e.unknown, harness.Nearest(e.unknown, keys))
			s.Doubts = append(slices.Clip(s.Doubts), doubt)
		}
	}
}

func (e serverEntries) Configs() map[string]mcp.Config {
	Configs := map[string]mcp.Config{}
	for name, entry := range e {
		Configs[name] = entry.Config
	}
	return Configs
}
