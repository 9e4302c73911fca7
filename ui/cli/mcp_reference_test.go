//go:build live

package cli_test

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// TestReferenceMCPServers takes the servers from the folder CINCH_LIVE_MCP, where npm has installed them.
func TestReferenceMCPServers(t *testing.T) {
	if os.Getenv("CINCH_LIVE_MCP") == "" {
		t.Fatal("set CINCH_LIVE_MCP to the prefix of `npm install @modelcontextprotocol/server-everything @modelcontextprotocol/server-filesystem`")
	}
	server := func(name string) string {
		return filepath.Join(os.Getenv("CINCH_LIVE_MCP"), "node_modules", ".bin", "mcp-server-"+name)
	}
	using := func(t *testing.T, entry string, script ...string) *newcomer {
		n := newNewcomer(t, binary, t.TempDir())
		n.write("../servers.json", `{"mcpServers": {"ref": `+entry+`}}`)
		n.env = []string{"CINCH_MCP_CONFIG=" + filepath.Join(n.work, "../servers.json"), "CINCH_MCP_WAIT=1m", "CINCH_JSON=true"}
		n.serve(script...)
		return n
	}
	everything := func(t *testing.T, entry string) {
		n := using(t, entry, `call ref__get-sum {"a":"2","b":40}`, `call ref__get-tiny-image {}`, `call ref__trigger-elicitation-request {}`, "say Done.")
		n.finds(n.run("run", "--yes", "What is the sum of two numbers, 2 and 40?"), `"found":["ref__get-sum"`, "is 42", "An image, image/png", "The MCP server ref asks", `"reason":"waiting"`)
		n.finds(n.run("run", "--continue", "--answer", `{"name": "Quince"}`), "Name: Quince", `"reason":"done"`)
	}

	t.Run("everything on stdio", func(t *testing.T) { everything(t, fmt.Sprintf(`{"command": %q}`, server("everything"))) })
	t.Run("everything on HTTP", func(t *testing.T) {
		everything(t, fmt.Sprintf(`{"url": "http://%s/mcp"}`, listening(t, server("everything"), "streamableHttp")))
	})
	t.Run("everything on SSE", func(t *testing.T) {
		everything(t, fmt.Sprintf(`{"type": "sse", "url": "http://%s/sse"}`, listening(t, server("everything"), "sse")))
	})
	t.Run("filesystem", func(t *testing.T) {
		n := using(t, fmt.Sprintf(`{"command": %q, "args": ["."]}`, server("filesystem")),
			`call ref__write_file {"path":"a.txt","content":"alpha"}`, `call ref__read_text_file {"path":"a.txt"}`, `call ref__read_text_file {"path":"../servers.json"}`, "say Done.")
		n.finds(n.run("run", "hello"), `"kind":"approval"`)
		n.finds(n.run("run", "--continue", "--answer", `{"approve": true}`), `"view":"alpha"`, "Access denied", `"reason":"done"`)
	})
}

func listening(t *testing.T, argv ...string) (address string) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	check(t, free.Close())
	command := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
	command.Env = append(os.Environ(), fmt.Sprint("PORT=", free.Addr().(*net.TCPAddr).Port))
	check(t, command.Start())
	t.Cleanup(func() { _ = command.Wait() })
	for range 600 {
		if connection, err := net.Dial("tcp", free.Addr().String()); err == nil {
			check(t, connection.Close())
			return free.Addr().String()
		}
		time.Sleep(100 * time.Millisecond)
	}
	t.Fatal("the server did not listen")
	return ""
}
