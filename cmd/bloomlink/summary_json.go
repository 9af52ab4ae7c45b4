package main

import (
	"encoding/json"
	"math"
	"reflect"
	"regexp"
	"strings"
	"time"
)

// summaryVersion rises when a key of the summary goes or changes its meaning, but not when one is added.
const summaryVersion = 1

// writeSummary writes what --summary asks for.
func (j *job) writeSummary(r report) error {
	w, err := j.create(j.summary)
	if err != nil {
		return err
	}
	if r.details == nil {
		r.details = struct{}{}
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(struct {
		Version  int      `json:"version"`
		Program  string   `json:"program"`
		Text     string   `json:"text"`
		Warnings []string `json:"warnings"`
		Details  any      `json:"details"`
	}{summaryVersion, version(), r.summary, append([]string{}, r.warnings...), jsonForm(reflect.ValueOf(r.details))})
}

// jsonForm spells one of the library's results as the summary does: keys in snake case, times in seconds,
// empty lists as such, and null for what is not a number. A struct with JSON tags keeps its own form.
func jsonForm(v reflect.Value) any {
	switch v.Kind() {
	case reflect.Invalid:
		return nil
	case reflect.Pointer, reflect.Interface:
		return jsonForm(v.Elem())
	case reflect.Slice, reflect.Array:
		items := make([]any, v.Len())
		for i := range items {
			items[i] = jsonForm(v.Index(i))
		}
		return items
	case reflect.Float32, reflect.Float64:
		if math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0) {
			return nil
		}
	}
	switch value := v.Interface().(type) {
	case time.Duration:
		return value.Seconds()
	case json.Marshaler:
		return value
	}
	if v.Kind() != reflect.Struct {
		return v.Interface()
	}
	object := map[string]any{}
	for _, field := range reflect.VisibleFields(v.Type()) {
		if field.Tag.Get("json") != "" {
			return v.Interface()
		}
		if field.IsExported() && !field.Anonymous {
			object[snakeCase(field.Name)] = jsonForm(v.FieldByIndex(field.Index))
		}
	}
	return object
}

// wordEnd matches at a small letter before a capital, and at the end of an initialism, as in IDColumns.
var wordEnd = regexp.MustCompile(`([a-z])([A-Z])|([A-Z])([A-Z][a-z]{2})`)

func snakeCase(name string) string {
	return strings.ToLower(wordEnd.ReplaceAllString(name, "$1${3}_$2$4"))
}
