package selection

import (
	"bufio"
	"context"
	"fmt"
	"io"
)

// MaxLPPairs is the most pairs of sentences that WriteLP writes, at about 80 bytes each.
const MaxLPPairs = 10_000_000

// WriteLP writes p as the paper's integer linear program (4), in the CPLEX LP
// format that HiGHS, CBC, GLPK and Gurobi read too. Its optimum is the Cost.Total
// of [Exact]. With k an index of Aspects, and s and t of its Candidates:
//
//	r<i>          ζ, review i is used
//	s<k>_<s>      γ, sentence s is chosen
//	x<k>_<s>_<t>  Γ, s represents t
//
// Γ is left continuous, since it has an integral optimum once γ is integral.
// Constraint (4e) is met by having no Γ across aspects.
func WriteLP(ctx context.Context, w io.Writer, p Problem) error {
	if err := p.check(); err != nil {
		return err
	}
	lp, pairs := lpWriter{bufio.NewWriter(w), ctx, p}, 0
	for k := range lp.choices {
		pairs += len(p.Aspects[k].Candidates)
	}
	if pairs > MaxLPPairs {
		return fmt.Errorf("the LP would have %d pairs of sentences, more than the limit of %d", pairs, MaxLPPairs)
	}
	lp.objective()
	lp.constraints()
	lp.binaries()
	if err := ctx.Err(); err != nil {
		return err
	}
	return lp.Flush()
}

// lpWriter puts one term on a line, as some readers limit a line's length. Flush
// reports any error in writing.
type lpWriter struct {
	*bufio.Writer
	ctx context.Context
	Problem
}

func (lp lpWriter) line(format string, args ...any) { _, _ = fmt.Fprintf(lp, format+"\n", args...) }

// choices yields the aspect and the index of each sentence that may be chosen.
func (lp lpWriter) choices(yield func(k, s int) bool) {
	for k, a := range lp.Aspects {
		for s, c := range a.Candidates {
			if a.Demand > 0 && c.choosable() && (lp.ctx.Err() != nil || !yield(k, s)) {
				return
			}
		}
	}
}

// term writes one term of the objective. Adding 0 turns −0, which has a sign of its own, into 0.
func (lp lpWriter) term(coefficient float64, format string, args ...any) {
	lp.line(" + %v "+format, append([]any{coefficient + 0}, args...)...)
}

func (lp lpWriter) objective() {
	lp.line("Minimize\n cost: 0 zero") // the format has no empty objective
	for r, theta := range lp.Theta {
		lp.term(lp.weight()*theta, "r%d", r)
	}
	for k, s := range lp.choices {
		a := lp.Aspects[k]
		lp.term(a.Candidates[s].Cost, "s%d_%d", k, s)
		for t, delta := range a.Distances.Row(s) {
			lp.term(delta, "x%d_%d_%d", k, s, t)
		}
	}
}

func (lp lpWriter) constraints() {
	lp.line("Subject To\n zero = 0")
	choosable := make([][]int, len(lp.Aspects))
	for k, s := range lp.choices {
		choosable[k] = append(choosable[k], s)
		lp.line(" s%d_%d - r%d <= 0", k, s, lp.Aspects[k].Candidates[s].Review) // (4d)
		for t := range lp.Aspects[k].Candidates {
			lp.line(" x%d_%d_%d - s%d_%d <= 0", k, s, t, k, s) // (4c)
		}
	}
	for k, a := range lp.Aspects {
		if len(choosable[k]) == 0 {
			continue
		}
		for t := range a.Candidates { // (4b)
			for _, s := range choosable[k] {
				lp.line(" + x%d_%d_%d", k, s, t)
			}
			lp.line(" = 1")
		}
		for _, s := range choosable[k] { // (4f)
			lp.line(" + s%d_%d", k, s)
		}
		lp.line(" = %d", a.quota())
	}
}

func (lp lpWriter) binaries() {
	lp.line("Binaries")
	for r := range lp.Theta {
		lp.line(" r%d", r)
	}
	for k, s := range lp.choices {
		lp.line(" s%d_%d", k, s)
	}
	lp.line("End")
}
