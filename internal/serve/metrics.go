package serve

import (
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/seer-toolkit/seer"
)

// metrics is what Prometheus is told. No label takes its value from a request.
type metrics struct {
	registry                prometheus.Registerer
	handler                 http.Handler
	requests, explanations  *prometheus.CounterVec
	seconds                 *prometheus.HistogramVec
	sentences, edits, unmet prometheus.Counter
}

// folderMetrics is what Prometheus is told of the loading of one folder.
type folderMetrics struct {
	loads, failures prometheus.Counter
	model           *prometheus.GaugeVec
	stale           prometheus.Gauge
}

func counter(name, help string) prometheus.CounterOpts {
	return prometheus.CounterOpts{Name: name, Help: help}
}

func gauge(name, help string) prometheus.GaugeOpts {
	return prometheus.GaugeOpts{Name: name, Help: help}
}

func newMetrics(q *queue) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(registry)
	with.NewGaugeFunc(gauge("seer_http_requests_pending", "Requests that are waiting or running."), func() float64 { return float64(q.pending()) })
	return &metrics{
		registry: registry,
		handler:  promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		requests: with.NewCounterVec(counter("seer_http_requests_total", "Requests answered."), []string{"route", "code"}),
		seconds: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "seer_http_request_duration_seconds", Help: "Time from a request's header to its answer.",
			Buckets: []float64{.0005, .001, .002, .005, .01, .02, .05, .1, .2, .5, 1, 2, 5, 10},
		}, []string{"route"}),
		explanations: with.NewCounterVec(counter("seer_explanations_total", "Explanations given."), []string{"personal", "optimal"}),
		sentences:    with.NewCounter(counter("seer_sentences_total", "Sentences shown.")),
		edits:        with.NewCounter(counter("seer_sentences_edited_total", "Sentences shown with another opinion than their reviewer's.")),
		unmet:        with.NewCounter(counter("seer_sentences_unmet_total", "Sentences demanded that the reviews did not have.")),
	}
}

// forFolder returns a folder's metrics, which are labelled with its name if it has one.
func (m *metrics) forFolder(name string) *folderMetrics {
	labels := prometheus.Labels{}
	if name != "" {
		labels["name"] = name
	}
	with := promauto.With(prometheus.WrapRegistererWith(labels, m.registry))
	return &folderMetrics{
		loads:    with.NewCounter(counter("seer_model_loads_total", "Models taken into use.")),
		failures: with.NewCounter(counter("seer_model_load_failures_total", "Models that could not be taken into use.")),
		model:    with.NewGaugeVec(gauge("seer_model_loaded_timestamp_seconds", "When the model in use was loaded."), []string{"model"}),
		stale:    with.NewGauge(gauge("seer_model_stale", "1 while the folder holds a model that could not be loaded.")),
	}
}

func (m *metrics) answered(route string, status int, took time.Duration) {
	m.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
	m.seconds.WithLabelValues(route).Observe(took.Seconds())
}

func (m *metrics) explained(e *seer.Explanation) {
	m.explanations.WithLabelValues(strconv.FormatBool(e.Personal), strconv.FormatBool(e.Optimal)).Inc()
	m.sentences.Add(float64(len(e.Sentences)))
	for i := range e.Sentences {
		if e.Sentences[i].Edited {
			m.edits.Inc()
		}
	}
	for _, n := range e.Unmet {
		m.unmet.Add(float64(n))
	}
}

func (m *folderMetrics) loaded(id string) {
	m.loads.Inc()
	m.stale.Set(0)
	m.model.Reset()
	m.model.WithLabelValues(id).SetToCurrentTime()
}

func (m *folderMetrics) loadFailed() {
	m.failures.Inc()
	m.stale.Set(1)
}
