//go:build !amd64

package nn

func cellBackwardVectors(_, _, _, _, _ []float32) int { return 0 }

func squashVectors(_, _, _ []float32, _ float32) int { return 0 }

func descendVectors(_, _, _, _ []float32, _ *descent) int { return 0 }
