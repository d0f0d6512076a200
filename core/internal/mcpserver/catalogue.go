package mcpserver

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

var (
	// Instructions tell a model how to work cheaply with the core's tools.
	//go:embed docs/instructions.md
	Instructions string
	//go:embed docs/quickstart.md
	quickstart string
	//go:embed docs/concepts.md
	concepts string
	//go:embed docs/security.md
	security string
)

// newLibrary sets mcp-go up with what the server lists: tools and resources.
func newLibrary(tools []tool.Tool, options Options) *server.MCPServer {
	library := server.NewMCPServer(options.Name, options.Version,
		server.WithToolCapabilities(false), server.WithResourceCapabilities(false, false), server.WithInstructions(options.Instructions))

	listed := make([]server.ServerTool, len(tools))
	for i, t := range tools {
		listed[i] = server.ServerTool{
			Tool:    mcp.Tool{Name: t.Name, Description: t.Description, RawInputSchema: json.RawMessage(t.Input()), Annotations: annotations(t.Kind)},
			Handler: malformedCall,
		}
	}
	library.AddTools(listed...)

	profile := fmt.Sprintf("# Tool profile\n\nThis server runs the `%s` profile and lists %d tools.\n", options.Profile, len(tools))
	for _, page := range []struct{ path, name, text string }{
		{"docs/quickstart", "Quickstart", quickstart},
		{"docs/concepts", "Concepts", concepts},
		{"docs/security", "Security", security},
		{"manifest/profile", "Tool profile", profile},
	} {
		contents := mcp.TextResourceContents{URI: "stagewright://" + page.path, MIMEType: "text/markdown", Text: page.text}
		library.AddResource(mcp.NewResource(contents.URI, page.name, mcp.WithMIMEType(contents.MIMEType)),
			func(context.Context, mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
				return []mcp.ResourceContents{contents}, nil
			})
	}
	return library
}

// malformedCall gets only the calls that the read loop could not take.
func malformedCall(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	return nil, errors.New("the tools/call request is malformed")
}

func annotations(kind tool.Kind) mcp.ToolAnnotation {
	if kind == tool.Query {
		return mcp.ToolAnnotation{ReadOnlyHint: new(true)}
	}
	return mcp.ToolAnnotation{DestructiveHint: new(kind != tool.Command)}
}
