package mcp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"regexp"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"cinch/engine/event"
	"cinch/engine/tool"
	"cinch/skills"
)

const (
	maxName        = 64
	maxDescription = 600
	maxOutput      = 4 << 20
)

// remote is one tool of a server.
type remote struct {
	server *server
	// own is the server's name for it.
	own   string
	spec  event.ToolSpec
	reads bool
}

var unfit = regexp.MustCompile(`[^\w-]`)

// nameOf is a name that every model server takes. One that loses letters ends in their hash.
func nameOf(server, own string) string {
	written := server + tool.Separator + own
	name := unfit.ReplaceAllString(written, "_")
	if len(name) == len(written) && len(name) <= maxName {
		return name
	}
	hash := fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(written)))
	return tool.Clip(name, maxName-len(hash)) + hash
}

func (s *server) remote(listed *sdk.Tool) remote {
	return remote{s, listed.Name, event.ToolSpec{
		Name:        nameOf(s.name, listed.Name),
		Description: skills.Shorten(cmp.Or(listed.Description, listed.Title), maxDescription), Parameters: parametersOf(listed.InputSchema),
	}, listed.Annotations != nil && listed.Annotations.ReadOnlyHint}
}

func (r remote) Spec() event.ToolSpec { return r.spec }

// Plan takes a tool for one that writes unless its server says otherwise.
func (r remote) Plan(_ context.Context, request tool.Request) (tool.Plan, error) {
	plan := tool.Plan{Writes: !r.reads, Run: func(ctx context.Context, run tool.Run) (tool.Outcome, error) { return r.run(ctx, request, run) }}
	if plan.Writes {
		var shown bytes.Buffer
		_ = json.Indent(&shown, request.Args, "", "  ") // The gate has parsed them.
		plan.Approval = &tool.Approval{
			Title: fmt.Sprintf("Call %s of the MCP server %s? It runs outside the sandbox.", r.own, r.server.name), Detail: r.spec.Name + " " + shown.String(),
			Scope: "mcp:" + r.spec.Name + string(request.Args), Covers: "this exact call",
		}
	}
	return plan, nil
}

func (r remote) outcome(request tool.Request, result *sdk.CallToolResult) (outcome tool.Outcome, _ error) {
	var parts []string
	for _, content := range result.Content {
		parts = append(parts, spell(content))
	}
	text := strings.Join(parts, "\n")
	if outcome.Data = text; result.StructuredContent != nil {
		encoded, _ := json.Marshal(result.StructuredContent)
		outcome.Data, text = json.RawMessage(encoded), cmp.Or(text, string(encoded))
	}
	switch {
	case result.IsError:
		return tool.Outcome{}, tool.Errorf(tool.Failed, "%s", cmp.Or(tool.Clip(text, request.Budget), r.spec.Name+" failed, and gave no reason."))
	case len(text) > maxOutput:
		return tool.Outcome{}, tool.Errorf(tool.BadOutput, "%s ran, but returned more than the limit of %d MiB.", r.spec.Name, maxOutput>>20)
	}
	outcome.View, outcome.Full = request.Cut(cmp.Or(text, "[No output.]"))
	outcome.Summary = skills.Shorten(text, 80)
	return outcome, nil
}

// spell names what a text model cannot be shown.
func spell(content sdk.Content) string {
	switch c := content.(type) {
	case *sdk.TextContent:
		return c.Text
	case *sdk.ImageContent:
		return fmt.Sprintf("[An image, %s, %d bytes. It cannot be shown.]", c.MIMEType, len(c.Data))
	case *sdk.AudioContent:
		return fmt.Sprintf("[A sound, %s, %d bytes. It cannot be played.]", c.MIMEType, len(c.Data))
	case *sdk.ResourceLink:
		return fmt.Sprintf("[%s: %s]", c.Name, c.URI)
	case *sdk.EmbeddedResource:
		if c.Resource != nil {
			return cmp.Or(c.Resource.Text, fmt.Sprintf("[%s, %d bytes. It cannot be shown.]", c.Resource.URI, len(c.Resource.Blob)))
		}
	}
	return "[Content that cannot be shown.]"
}
