package cli

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

	"cinch/engine/tool/mcp"
)

// mcpFile is read beside each config.yaml.
const mcpFile = "mcp.json"

type serversFile struct {
	Servers map[string]mcp.Config `yaml:"mcpServers"`
}

// readServers lays a file's mcpServers over s. It may be another agent's, with keys of its own.
func (s *settings) readServers(path string) error {
	var file serversFile
	locate, err := decodeFile(path, &file)
	if err != nil {
		return err
	}
	if _, err := decodeFile(path, new(serversFile), yaml.Strict()); err != nil && (strings.EqualFold(filepath.Base(path), mcpFile) || file.Servers == nil) {
		s.doubts = append(slices.Clip(s.doubts), err.Error()+". It is ignored.")
	}
	s.addServers(file.Servers)
	return locate(s.checkServers())
}

// addServers leaves the map that s had as it is, since copies of the settings share it.
func (s *settings) addServers(more map[string]mcp.Config) {
	all := map[string]mcp.Config{}
	maps.Copy(all, s.MCPServers)
	maps.Copy(all, more)
	s.MCPServers = all
}

func (s *settings) checkServers() error {
	for _, name := range slices.Sorted(maps.Keys(s.MCPServers)) {
		if err := s.MCPServers[name].Check(); err != nil {
			return at(fmt.Errorf("the MCP server %s: %w", name, err), "mcpServers", name)
		}
	}
	return nil
}

// hub starts the MCP servers once for all of this run's sessions. It is nil if there are none.
func (a *app) hub() (*mcp.Hub, error) {
	if a.servers != nil {
		return a.servers, nil
	}
	if err := a.readMCPConfig(); err != nil {
		return nil, err
	}
	for _, doubt := range a.settings.doubts {
		a.notice(doubt)
	}
	if len(a.settings.MCPServers) > 0 {
		a.servers = mcp.Start(a.settings.MCPServers, mcp.Options{Workspace: a.workspace, Version: buildVersion(), StartWait: a.settings.MCPWait, CallWait: a.settings.CommandWait})
		a.onClose(a.servers.Close)
	}
	return a.servers, nil
}

// readMCPConfig needs trust where a setting names a file of whichever workspace this is.
func (a *app) readMCPConfig() error {
	path := a.settings.MCPConfig
	if path == "" {
		return nil
	}
	perWorkspace := !filepath.IsAbs(path) && !a.flags.Changed("mcp-config")
	if perWorkspace {
		path = filepath.Join(a.workspace, path)
	}
	switch _, err := os.Stat(path); {
	case perWorkspace && isAbsent(err):
		return nil
	case err != nil:
		return fmt.Errorf("--mcp-config: %w", err)
	case perWorkspace && !a.trusted:
		a.notice(path + " is ignored until " + untilTrusted)
		return nil
	}
	return a.settings.readServers(path)
}
