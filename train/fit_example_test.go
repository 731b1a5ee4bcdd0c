package train_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/train"
)

func ExampleFitReader() {
	const reviews = `user,item,rating,text
ana,kettle,5,The handle is comfortable. The lid is sturdy.
ben,kettle,4,I like it. The lid is solid.
cat,kettle,2,The cord is flimsy.
ana,toaster,2,The cord is awful. The lever is flimsy.
ben,toaster,5,The lever is smooth. The handle is great.
cat,toaster,4,The lid is good. The cord is sturdy.
`
	scratch, err := os.MkdirTemp("", "kitchen-")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(scratch)
	ctx, dir := context.Background(), filepath.Join(scratch, "model")

	var said strings.Builder // os.Stderr would show the progress as it is made
	if err := train.FitReader(ctx, strings.NewReader(reviews), dir, train.Options{Seed: 1, Log: &said}); err != nil {
		log.Panic(err)
	}
	fmt.Println("logged:", strings.Contains(said.String(), "6 reviews"))

	model, err := seer.Open(dir)
	if err != nil {
		log.Panic(err)
	}
	defer model.Close()
	explanation, err := model.Explain(ctx, seer.Request{Item: "kettle", Demand: map[string]int{"handle": 1}})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(explanation.Sentences[0].Original)
	// Output:
	// logged: true
	// The handle is comfortable.
}
