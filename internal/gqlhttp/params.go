package gqlhttp

import (
	"encoding/json"
	"net/url"
	"unicode/utf8"

	"github.com/99designs/gqlgen/graphql"
	"github.com/go-faster/jx"
	"github.com/vektah/gqlparser/v2/gqlerror"
)

func paramsFromJSON(text []byte) (*graphql.RawParams, *gqlerror.Error) {
	if !utf8.Valid(text) {
		return nil, coded(codeBadRequest, "The request must be in UTF-8.")
	}
	params := &graphql.RawParams{}
	err := jx.DecodeBytes(text).ObjBytes(func(d *jx.Decoder, name []byte) (err error) {
		if d.Next() == jx.Null {
			return d.Null()
		}
		switch string(name) {
		case "query":
			params.Query, err = d.Str()
		case "operationName":
			params.OperationName, err = d.Str()
		case "variables":
			params.Variables, err = decodeObject(d)
		case "extensions":
			params.Extensions, err = decodeObject(d)
		default:
			err = d.Skip()
		}
		return err
	})
	if err != nil {
		return nil, coded(codeBadRequest, `The request must be a JSON object with "query" and, if needed, "variables" and "operationName".`)
	}
	return params, needQuery(params)
}

func paramsFromURL(text []byte) (*graphql.RawParams, *gqlerror.Error) {
	values, err := url.ParseQuery(string(text))
	if decoded, _ := url.QueryUnescape(string(text)); err != nil || !utf8.ValidString(decoded) {
		return nil, coded(codeBadRequest, "The URL's parameters must be percent-encoded UTF-8.")
	}
	params := &graphql.RawParams{Query: values.Get("query"), OperationName: values.Get("operationName")}
	for name, object := range map[string]*map[string]any{"variables": &params.Variables, "extensions": &params.Extensions} {
		if value := values.Get(name); value != "" && value != "null" {
			if *object, err = decodeObject(jx.DecodeStr(value)); err != nil {
				return nil, coded(codeBadRequest, "%q must be a JSON object.", name)
			}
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

func decodeObject(d *jx.Decoder) (map[string]any, error) {
	object := map[string]any{}
	return object, d.Obj(func(d *jx.Decoder, name string) (err error) {
		object[name], err = decodeValue(d)
		return err
	})
}

// decodeValue gives what encoding/json does with UseNumber, in a third of the time.
func decodeValue(d *jx.Decoder) (any, error) {
	switch d.Next() {
	case jx.Object:
		return decodeObject(d)
	case jx.Array:
		list := []any{}
		err := d.Arr(func(d *jx.Decoder) error {
			item, err := decodeValue(d)
			list = append(list, item)
			return err
		})
		return list, err
	case jx.String:
		return d.Str()
	case jx.Number:
		number, err := d.Num()
		return json.Number(number), err
	case jx.Bool:
		return d.Bool()
	default:
		return nil, d.Null()
	}
}
