package gqlhttp

import (
	"bytes"
	"encoding/json"
	"net/url"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/gqlerror"
)

func paramsFromJSON(text []byte) (*graphql.RawParams, *gqlerror.Error) {
	params := &graphql.RawParams{}
	if decodeJSON(text, params) != nil {
		return nil, coded(codeBadRequest, `The request must be a JSON object with "query" and, if needed, "variables" and "operationName".`)
	}
	return params, needQuery(params)
}

func paramsFromURL(text []byte) (*graphql.RawParams, *gqlerror.Error) {
	values, err := url.ParseQuery(string(text))
	if err != nil {
		return nil, coded(codeBadRequest, "The URL's parameters must be percent-encoded.")
	}
	params := &graphql.RawParams{Query: values.Get("query"), OperationName: values.Get("operationName")}
	for name, object := range map[string]*map[string]any{"variables": &params.Variables, "extensions": &params.Extensions} {
		if value := values.Get(name); value != "" && decodeJSON([]byte(value), object) != nil {
			return nil, coded(codeBadRequest, "%q must be a JSON object.", name)
		}
	}
	return params, needQuery(params)
}

func needQuery(params *graphql.RawParams) *gqlerror.Error {
	if params.Query == "" && params.Extensions["persistedQuery"] == nil {
		return coded(codeBadRequest, `The request has no "query".`)
	}
	return nil
}

func decodeJSON(text []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return decoder.Decode(into)
}
