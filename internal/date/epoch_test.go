package date

import "testing"

func TestCountsOfDaysFromEachEpoch(t *testing.T) {
	for epoch, count := range map[Epoch]string{Excel: "30753", SAS: "8837", Unix: "5184.0", Mac: "29291"} {
		if got := string(epoch.Spell(nil, []byte(count))); got != "1984-03-12" {
			t.Errorf("%s from %s is %s", count, epoch, got)
		}
	}
	if got := string(SAS.Spell(nil, []byte("-1"))); got != "1959-12-31" {
		t.Errorf("the day before the epoch is %s", got)
	}
}

func TestHL7Times(t *testing.T) {
	for _, cell := range []string{"1986111123", "198611110000", "198611112359", "19861111000000"} {
		if got, _ := Parse([]byte(cell), DMY); got != (Parts{1986, 11, 11}) {
			t.Errorf("%s is %v", cell, got)
		}
	}
}
