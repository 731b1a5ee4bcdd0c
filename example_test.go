package seer_test

import (
	"context"
	"fmt"
	"log"

	"github.com/seer-toolkit/seer"
)

// backpacks opens a small model of synthetic reviews, such as `seer demo --out DIR` writes.
func backpacks() *seer.Model {
	model, err := seer.Open("testdata/model-v1")
	if err != nil {
		log.Panic(err)
	}
	return model
}

func Example() {
	model, err := seer.Open("testdata/model-v1")
	if err != nil {
		log.Panic(err)
	}
	defer model.Close()

	explanation, err := model.Explain(context.Background(), seer.Request{
		User: "colin", Item: "ridgeline-28", Demand: map[string]int{"zipper": 1, "price": 1},
	})
	if err != nil {
		log.Panic(err)
	}
	for _, sentence := range explanation.Sentences {
		fmt.Printf("%s: %s\n", sentence.Aspect, sentence.Text)
	}
	// Output:
	// zipper: The zipper broke on my second trip.
	// price: I shopped around for weeks and the price here was affordable.
}

// A user whom the model has never seen is known by a few reviews of their own.
func ExampleModel_Explain_newUser() {
	model := backpacks()
	defer model.Close()

	explanation, err := model.Explain(context.Background(), seer.Request{
		Item:    "ridgeline-28",
		Reviews: []seer.Review{{Text: "The fabric is flimsy."}, {Text: "Tough fabric!"}, {Text: "I love the fabric."}},
		Options: seer.Options{Sentences: 1},
	})
	if err != nil {
		log.Panic(err)
	}
	aspect := explanation.Aspects[0]
	fmt.Printf("%s: %d for, %d against\n", aspect.Name, aspect.Positive, aspect.Negative)
	// Output: fabric: 10 for, 0 against
}

func ExampleModel_Recommend() {
	model := backpacks()
	defer model.Close()

	items, err := model.Recommend(context.Background(), seer.Request{User: "hana"}, 2)
	if err != nil {
		log.Panic(err)
	}
	for _, item := range items {
		fmt.Printf("%s, %.1f stars\n", item.Item, *item.Rating)
	}
	// Output:
	// ridgeline-28, 3.9 stars
	// atlas-tech, 3.1 stars
}

func ExampleModel_Complete() {
	model := backpacks()
	defer model.Close()

	done, err := model.Complete(context.Background(), seer.Completion{Text: "the zipper is []", Aspect: "zipper", Sentiment: new(-0.9), Top: 3})
	if err != nil {
		log.Panic(err)
	}
	for _, opinion := range done.Opinions {
		fmt.Println(opinion.Word)
	}
	// Output:
	// flimsy
	// weak
	// stiff
}
