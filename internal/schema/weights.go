package schema

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Weights returns the [cidacs] table, by the names of the fields.
func (c *Config) Weights(fields []Field) (map[string]float64, error) {
	const heaviest = 1_000_000
	names := make([]string, len(fields))
	for f, field := range fields {
		names[f] = field.Name
	}
	weights := map[string]float64{}
	for _, key := range slices.Sorted(maps.Keys(c.weights)) {
		place, weight := fmt.Sprintf("%s: %q in [cidacs]", c.place("cidacs."+key), key), -1.0
		switch value := c.weights[key].(type) {
		case int64:
			weight = float64(value)
		case float64:
			weight = value
		}
		f := slices.IndexFunc(names, func(name string) bool { return matches(key, name) })
		if f < 0 {
			return nil, fmt.Errorf("%s is not a field that both files have; use one of %s",
				place, strings.Join(names, ", "))
		}
		if _, twice := weights[names[f]]; twice {
			return nil, fmt.Errorf("%s is named twice; keep one entry", place)
		}
		if !(weight >= 0 && weight <= heaviest) {
			return nil, fmt.Errorf("%s has no usable weight; give a number from 0 to %d, without quotes",
				place, heaviest)
		}
		weights[names[f]] = weight
	}
	return weights, nil
}

// SetWeights sets the [cidacs] table of a config that comes from no file.
func (c *Config) SetWeights(weights map[string]float64) {
	c.weights = map[string]any{}
	for name, weight := range weights {
		c.weights[name] = weight
	}
}
