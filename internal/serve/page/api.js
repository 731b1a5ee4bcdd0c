const tokenKey = "seer-token";

export const setToken = (token) => sessionStorage.setItem(tokenKey, token);

// call returns the API's answer, or throws an error that has its message and status.
// The status is 0 if the server did not answer, or a proxy did in its place.
async function call(path, query, init) {
  const token = sessionStorage.getItem(tokenKey);
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  let response, answer;
  try {
    response = await fetch(`v1/${path}?${new URLSearchParams(query)}`, { ...init, headers });
    answer = await response.json();
  } catch {
    throw Object.assign(new Error("the server does not answer. Is seer serve running? This page keeps trying"), { status: 0 });
  }
  if (!response.ok) {
    throw Object.assign(new Error(answer.error), { status: response.status });
  }
  return answer;
}

let model = "";

// useModel names the model of all later calls.
export const useModel = (name) => (model = name);

export const get = (path, query) => call(path, { ...query, model });

export const post = (path, request) => call(path, { model }, { method: "POST", body: JSON.stringify(request) });

// latest returns a function that takes a promise and shows its outcome, unless
// it has been given a later one by then.
export function latest(show, fail) {
  let newest;
  return (promise) => {
    newest = promise;
    return promise.then((answer) => newest === promise && show(answer), (error) => newest === promise && fail(error));
  };
}
