package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/seer-toolkit/seer/internal/eval"
)

// trustedReviews is how many scored reviews a verdict on the whole model needs.
const trustedReviews = 50

// grade is the answer to one of the questions at the top of the page, the worst first.
type grade int

const (
	weak grade = iota
	fair
	good
	unknown
)

func (g grade) String() string { return [...]string{"weak", "fair", "good", "not measured"}[g] }

// gradeOf returns good or fair for the first of its conditions that holds, and otherwise weak.
func gradeOf(isGood, isFair bool) grade {
	switch {
	case isGood:
		return good
	case isFair:
		return fair
	}
	return weak
}

// check is one question about the model, with its answer.
type check struct {
	Question, Section string
	Grade             grade
	// Value is the figure that the grade rests on, and Measure its name.
	Value, Measure string
	// Finding puts the figure into words, Rule says how it is graded, and Advice what may raise it.
	Finding, Rule, Advice string
}

// CanImprove reports whether the check has a grade below good.
func (c check) CanImprove() bool { return c.Grade < good }

// unless returns c, or c with no grade if there is a reason why its figure is missing.
func (c check) unless(reason string) check {
	if reason != "" {
		c.Grade, c.Value, c.Finding, c.Rule = unknown, eval.Dash, "Not measured: "+reason+".", ""
	}
	return c
}

// verdict is the top of the page.
type verdict struct {
	Title, Detail string
	Grade         grade
	// Weakest is nil if every check that has a grade is good.
	Weakest *check
	// Checks has the most important first.
	Checks []check
}

// Verdict says whether the model is good, and what is weakest.
func (f *results) Verdict() verdict {
	return verdictOf(f.Automatic.Reviews, []check{f.relevance(), f.personalisation(), f.reach(), f.namedAspects(), f.wordChoice(), f.predictedVerdicts()})
}

func verdictOf(reviews int, checks []check) verdict {
	v, counts := verdict{Checks: checks}, map[grade]int{}
	for _, c := range checks {
		counts[c.Grade]++
	}
	if worst := slices.MinFunc(checks, func(a, b check) int { return cmp.Compare(a.Grade, b.Grade) }); worst.CanImprove() {
		v.Weakest = &worst
	}
	for _, g := range []grade{good, fair, weak, unknown} {
		if counts[g] > 0 {
			v.Detail += fmt.Sprintf(", %d %s", counts[g], g)
		}
	}
	v.Detail = fmt.Sprintf("Of the %d checks below: %s.", len(checks), v.Detail[len(", "):])
	switch {
	case reviews < trustedReviews:
		v.Grade, v.Title = unknown, "There is too little data to tell whether this model is good."
		v.Detail = fmt.Sprintf("That takes %d test reviews of items with %d or more train reviews, and it has %d. Train on more reviews. %s",
			trustedReviews, eval.MinItemReviews, reviews, v.Detail)
	case checks[0].Grade == weak || 2*counts[weak] >= len(checks):
		v.Grade, v.Title = weak, "This model is not good yet."
	case checks[0].Grade != good || counts[weak] > 0 || counts[fair] >= counts[good]:
		v.Grade, v.Title = fair, "This model is usable, with weak points."
	default:
		v.Grade, v.Title = good, "This model is good."
	}
	return v
}

// bestBaseline returns the one that is highest on a measure.
func bestBaseline(s *eval.ExplanationScores, m eval.Measure) string {
	baselines := slices.DeleteFunc(slices.Clone(s.Names), func(name string) bool { return !eval.IsBaseline(name) })
	return slices.MaxFunc(baselines, func(a, b string) int { return cmp.Compare(s.Methods[a].Values[m], s.Methods[b].Values[m]) })
}

// againstBest says how the product compares with the best baseline.
func againstBest(s *eval.ExplanationScores, m eval.Measure) (text string, isAhead bool) {
	best := bestBaseline(s, m)
	mark := markOf(s.Methods[eval.Product].Figures, s.Methods[best].Figures, m)
	how := map[string]string{clearlyAhead: "and is clearly ahead", ahead: "and is ahead, though that may be chance", clearlyBehind: "and is clearly behind"}[mark]
	return fmt.Sprintf("The best simple method, “%s”, has %s %s.", best, s.Methods[best].Values[m], cmp.Or(how, "and is about level")), mark == clearlyAhead
}

func (f *results) relevance() check {
	s, m := f.Automatic, eval.Similarity
	ours, random := s.Methods[eval.Product], s.Methods["random"]
	best, beaten := againstBest(s, m)
	beatsRandom := random.PValues[m] < level
	return check{
		Question: "Does it say what the user went on to write?", Section: "automatic", Grade: gradeOf(beatsRandom && !beaten, beatsRandom),
		Value: ours.Values[m].String(), Measure: "similarity to their review",
		Finding: fmt.Sprintf("That is the overlap in words, from 0 to 1, and is low for any method. Random sentences of the item have %s. %s", random.Values[m], best),
		Rule:    "Fair if clearly above random; good if no simple method is clearly ahead, too.",
		Advice: "Read the examples and the list of aspects. Where an aspect is missing or wrong, name it in a file for `seer train --lexicon`. " +
			"More reviews of each item give more sentences to choose from.",
	}.unless(ours.Reasons[string(m)])
}

func (f *results) personalisation() check {
	ours := f.Automatic.Methods[eval.Product]
	wins, interval := ours.Values[eval.OwnUserWins], ours.Intervals[eval.OwnUserWins]
	return check{
		Question: "Is it personal?", Section: "automatic", Grade: gradeOf(interval != nil && interval.Low > 0.5, wins > 0.5),
		Value: wins.String(), Measure: "own-user wins",
		Finding: fmt.Sprintf("That is how often a user's own explanation fits their review better than a stranger's does; 0.5 is chance. The two get the same sentences %s of the time.",
			ours.Values[eval.SameAsOther].Percent(0)),
		Rule:   "Fair above 0.5; good if clearly so.",
		Advice: "Train on a longer history, so that each user has more reviews. For a user with few, pass what they wrote elsewhere with `seer explain --review`.",
	}.unless(ours.Reasons[string(eval.OwnUserWins)])
}

func (f *results) reach() check {
	ours := f.Automatic.Methods[eval.Product]
	answered, items := ours.Values[eval.Answered], f.reviews.Discussed()
	return check{
		Question: "Does it have something to say?", Section: "automatic", Grade: gradeOf(min(answered, items) >= 0.95, min(answered, items) >= 0.8),
		Value: answered.Percent(0), Measure: "of requests answered",
		Finding: fmt.Sprintf("That is for items with %d or more train reviews. Of all %s items, %s have a review in which seer found an opinion.",
			eval.MinItemReviews, count(f.Manifest.Counts.Items), items.Percent(0)),
		Rule:   "Fair if both are 80% or more; good from 95%.",
		Advice: "Add reviews of the items that have few, and have your page cope with an empty explanation. If reviews use words that seer misses, list them for `seer train --lexicon`.",
	}.unless(ours.Reasons[string(eval.Answered)])
}

func (f *results) namedAspects() check {
	ours := f.Stated.Methods[eval.NoFill]
	unanswered := 1 - ours.Values[eval.Answered]
	best, _ := againstBest(f.Stated, eval.RougeL)
	return check{
		Question: "Can it speak of the aspects that you name?", Section: "stated", Grade: gradeOf(unanswered <= 0.1, unanswered <= 0.35),
		Value: unanswered.Percent(0), Measure: "of such requests got no answer",
		Finding: fmt.Sprintf("It met %s of what was asked for, or %s if synonyms and parts count. With sentences on other aspects in the gaps, its overlap with the user's words (ROUGE-L) is %s. %s",
			ours.Values[eval.Coverage].Percent(0), ours.Values[eval.HierarchyCoverage].Percent(0), f.Stated.Methods[eval.Product].Values[eval.RougeL], best),
		Rule: "Fair up to 35% with no answer; good up to 10%.",
		Advice: "Most often no review of the item speaks of the aspect. Leave the aspects to seer, or pass `seer explain --fill` to get a sentence on another one. " +
			"With `seer train --outline`, a sentence on a part can stand for the whole.",
	}.unless(ours.Reasons[string(eval.Answered)])
}

func (f *results) wordChoice() check {
	s := f.Opinions
	interval := s.Intervals["mrr"]
	return check{
		Question: "Does it pick the right opinion word?", Section: "opinions",
		Grade: gradeOf(interval != nil && eval.Figure(interval.Low) > s.AspectFrequency.MRR, s.MRR >= s.AspectFrequency.MRR),
		Value: s.MRR.String(), Measure: "mean reciprocal rank (MRR)",
		Finding: fmt.Sprintf("It is 1 if the first guess at a hidden word is always right. The word is among the first ten %s of the time. Guessing the aspect's commonest words has %s.",
			s.RecallAt10.Percent(0), s.AspectFrequency.MRR),
		Rule:   "Fair if it is no worse than that; good if clearly better.",
		Advice: "If the learning curve still rises, raise `seer train --epochs`. With few reviews, start from a larger category's model with `--init`. `seer explain --substitute off` makes no edits.",
	}.unless(s.Reasons["mrr"])
}

func (f *results) predictedVerdicts() check {
	s := f.Sentiment
	return check{
		Question: "Does it know what a user will like?", Section: "sentiment", Grade: gradeOf(s.AUC >= max(0.65, s.Baseline.AUC), s.AUC >= max(0.55, s.Baseline.AUC)),
		Value: s.AUC.String(), Measure: "AUC of praise against complaints",
		Finding: fmt.Sprintf("That is how often it expects more of an aspect that the user then praised than of one they complained of; 0.5 is chance. Going by the aspect alone has %s.", s.Baseline.AUC),
		Rule:    "Weak if that rule is ahead. Otherwise fair from 0.55, and good from 0.65.",
		Advice:  "Train with star ratings, on more reviews by each user, and with the default `--sentiment`. If you have a recommender that predicts this, bring its scores with `seer train --import`.",
	}.unless(s.Reasons["auc"])
}
