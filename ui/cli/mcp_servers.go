package cli

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"cinch/engine/tool/mcp"
)

// mcpFile is read beside each config.yaml.
const mcpFile = "mcp.json"

// readServers lays the mcpServers of another agent's file over s. Its other keys are that agent's, and are let be.
func (s *settings) readServers(path string) error {
	var file struct {
		Servers map[string]mcp.Config `yaml:"mcpServers"`
	}
	locate, err := decodeFile(path, &file)
	if err != nil {
		return err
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
	if path := a.settings.MCPConfig; path != "" {
		if !filepath.IsAbs(path) && !a.isOverridden("mcp-config") {
			path = filepath.Join(a.workspace, path)
		}
		if _, err := os.Stat(path); err != nil {
			return nil, fmt.Errorf("--mcp-config: %w", err)
		}
		if err := a.settings.readServers(path); err != nil {
			return nil, err
		}
	}
	if len(a.settings.MCPServers) > 0 {
		a.servers = mcp.Start(a.settings.MCPServers, mcp.Options{Workspace: a.workspace, Version: buildVersion(), StartWait: a.settings.MCPWait, CallWait: a.settings.CommandWait})
		a.onClose(a.servers.Close)
	}
	return a.servers, nil
}
