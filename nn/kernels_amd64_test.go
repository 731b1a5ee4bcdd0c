package nn

import "testing"

func TestSkippingZerosWithoutAVX512(t *testing.T) {
	defer func(was bool) { wideVectors = was }(wideVectors)
	wideVectors = false
	TestSkippingZerosChangesNoResult(t)
}
