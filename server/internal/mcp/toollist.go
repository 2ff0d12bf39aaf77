package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// shortList is a list of tools without the hints that are false by default, which the SDK spells out for each.
type shortList struct {
	*sdk.ListToolsResult
	Tools []shortTool `json:"tools"`
}

type shortTool struct {
	*sdk.Tool
	Annotations shortHints `json:"annotations"`
}

type shortHints struct {
	*sdk.ToolAnnotations
	IdempotentHint bool `json:"idempotentHint,omitempty"`
	ReadOnlyHint   bool `json:"readOnlyHint,omitempty"`
}

func shorteningList(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		result, err := next(ctx, method, request)
		list, isList := result.(*sdk.ListToolsResult)
		if !isList || err != nil {
			return result, err
		}
		short := shortList{ListToolsResult: list}
		for _, t := range list.Tools {
			hints := shortHints{t.Annotations, t.Annotations.IdempotentHint, t.Annotations.ReadOnlyHint}
			short.Tools = append(short.Tools, shortTool{t, hints})
		}
		return short, nil
	}
}
