package table_test

import (
	"strings"
	"testing"

	"github.com/bloomlink/bloomlink/internal/table"
	"github.com/bloomlink/bloomlink/internal/table/tabletest"
)

func TestOtherKindsOfFileAreNamed(t *testing.T) {
	for _, c := range []struct{ content, want string }{
		{strings.Repeat("\x00", 12) + "\xc2\xea\x81\x60\xb3\x14\x11\xcf\xbd\x92\x08\x00", "this is a SAS data set"},
		{"HEADER RECORD*******LIBRARY HEADER RECORD!!!!!!!000", "this is a SAS transport file"},
		{"HEADER RECORD*******LIBV8   HEADER RECORD!!!!!!!000", "this is a SAS transport file"},
		{"<stata_dta><header><release>118", "this is a Stata file"},
		{"\x72\x02\x01\x00\x03\x00", "this is a Stata file"},
		{"$FL2@(#) IBM SPSS STATISTICS", "this is an SPSS file"},
		{tabletest.Gzip("$FL3@(#) SPSS DATA FILE"), "this is an SPSS file"},
		{strings.Repeat("\xc1", 40) + "ASCII SPSS PORT FILE\n1\n", "this is an SPSS portable file"},
		{"\ufeff\r\n<HTML xmlns:o=\"urn\">\n<td>Ana</td>", "this is a web page"},
		{"<table>\n<tr><td>Ana</td></tr>", "this is a web page"},
		{"<?xml version=\"1.0\"?>\n<Workbook>", "this is XML"},
	} {
		if got := tabletest.ShowContent(t, c.content, table.Options{}); !strings.HasPrefix(got, c.want) {
			t.Errorf("%.40q gives %q, want %q", c.content, got, c.want)
		}
	}
}
