package table_test

import (
	"testing"

	"github.com/bloomlink/bloomlink/internal/table/tabletest"
)

func TestMain(m *testing.M) { tabletest.Main(m) }
