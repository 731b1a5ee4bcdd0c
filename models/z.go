package models

// Z returns a Prediction's Z and Sentiment by name, in the form that the network takes.
func (f *Fitted) Z(user, item, aspect string) (z, signed float32) {
	var p [1]Prediction
	f.Model.Predict(p[:], f.Users[user], f.Items[item], []Aspect{f.Model.Aspect(aspect)})
	return float32(p[0].Z), float32(p[0].Sentiment)
}
