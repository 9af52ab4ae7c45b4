package names

import (
	"strconv"
	"strings"
)

// GivenShares returns the share of people who bear each of the commonest given names.
func GivenShares() map[string]float64 { return readShares("given_counts.txt") }

// SurnameShares returns, for each of the commonest surnames, its share in the community that it belongs to.
func SurnameShares() map[string]float64 { return readShares("surname_counts.txt") }

// readShares reads lines such as "16: GARCIA=395", for 395 in 100,000 people who are all among 16% of them.
func readShares(file string) map[string]float64 {
	number := func(digits string) float64 {
		n, err := strconv.Atoi(digits)
		if err != nil {
			panic(err) // the files are built in
		}
		return float64(n)
	}
	shares := map[string]float64{}
	for percent, entries := range List(file) {
		for _, entry := range entries {
			name, bearers, _ := strings.Cut(entry, "=")
			shares[name] = number(bearers) / (1000 * number(percent))
		}
	}
	return shares
}
