package mutation

import (
	"crypto/sha256"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"oncecart/models"
)

const (
	keyField       = "clientMutationId"
	minKey, maxKey = 8, 128
	// fingerprintBytes need only tell apart the inputs that one caller sends under one key.
	fingerprintBytes = 16
)

// CheckKey refuses what could not be a key.
func CheckKey(key string) error { return checkKey(key).Err() }

func checkKey(key string) models.Refusal {
	if len(key) >= minKey && len(key) <= maxKey && !strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil
	}
	return models.Refuse(models.ErrorCodeInvalidInput,
		"%s is the idempotency key and must be %d to %d visible ASCII characters. Use a new UUID for each user action, not a counter.",
		keyField, minKey, maxKey).At(keyField)
}

// inspect checks a coerced input, and finds its key and the fingerprint of the rest.
func inspect(input models.Input, currency models.Currency) (key string, fingerprint []byte, faults models.Refusal) {
	walk := inputWalk{text: make([]byte, 0, 512), path: make([]string, 0, 4)}
	walk.value(reflect.ValueOf(input))
	input.Check(models.NewChecker(currency, &walk.faults))
	digest := sha256.Sum256(walk.text)
	return walk.key, digest[:fingerprintBytes], walk.faults
}

// inputWalk spells an input out canonically: fields by their API names in alphabetical order, and
// absent ones left out, so that a release can add or reorder fields and old fingerprints stay valid.
type inputWalk struct {
	text   []byte
	key    string
	path   []string
	faults models.Refusal
}

// omittable is gqlgen's wrapper for a field whose null differs from its absence.
type omittable interface{ IsSet() bool }

func (w *inputWalk) value(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			w.value(v.Elem())
		}
	case reflect.String:
		if strings.ContainsRune(v.String(), 0) { // PostgreSQL cannot store it
			w.faults = append(w.faults, models.UserError{Code: models.ErrorCodeInvalidInput, Field: slices.Clone(w.path),
				Message: strings.Join(w.path, ".") + " must not contain a NUL character."})
		}
		w.text = append(append(strconv.AppendInt(w.text, int64(v.Len()), 10), ':'), v.String()...)
	case reflect.Int32:
		w.text = strconv.AppendInt(w.text, v.Int(), 10)
	case reflect.Bool:
		w.text = strconv.AppendBool(w.text, v.Bool())
	case reflect.Slice:
		w.text = append(w.text, '[')
		for i := range v.Len() {
			w.member(strconv.Itoa(i), v.Index(i))
		}
		w.text = append(w.text, ']')
	case reflect.Struct:
		w.object(v)
	default:
		panic(fmt.Sprintf("mutation: cannot fingerprint a %s", v.Type()))
	}
}

func (w *inputWalk) object(v reflect.Value) {
	if instant, ok := reflect.TypeAssert[time.Time](v); ok {
		w.text = instant.UTC().AppendFormat(w.text, time.RFC3339Nano)
		return
	}
	if v.Type().Implements(reflect.TypeFor[omittable]()) {
		w.value(v.MethodByName("Value").Call(nil)[0])
		return
	}
	w.text = append(w.text, '{')
	for _, field := range fieldsOf(v.Type()) {
		if value := v.Field(field.index); field.name == keyField {
			w.key = value.String()
		} else if !value.IsZero() {
			w.member(field.name, value)
		}
	}
	w.text = append(w.text, '}')
}

func (w *inputWalk) member(name string, v reflect.Value) {
	w.path = append(w.path, name)
	w.text = append(append(w.text, name...), '=')
	w.value(v)
	w.text = append(w.text, ',')
	w.path = w.path[:len(w.path)-1]
}

type inputField struct {
	name  string
	index int
}

var sortedFields sync.Map // reflect.Type to []inputField

func fieldsOf(t reflect.Type) []inputField {
	if fields, ok := sortedFields.Load(t); ok {
		return fields.([]inputField)
	}
	fields := make([]inputField, t.NumField())
	for i := range fields {
		name, _, _ := strings.Cut(t.Field(i).Tag.Get("json"), ",")
		fields[i] = inputField{name, i}
	}
	slices.SortFunc(fields, func(a, b inputField) int { return strings.Compare(a.name, b.name) })
	sortedFields.Store(t, fields)
	return fields
}
