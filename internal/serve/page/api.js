const tokenKey = "seer-token";

export const setToken = (token) => sessionStorage.setItem(tokenKey, token);

// call returns the API's answer, or throws an error that has its message and status.
async function call(path, init) {
  const token = sessionStorage.getItem(tokenKey);
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const response = await fetch(`v1/${path}`, { ...init, headers });
  const answer = await response.json();
  if (!response.ok) {
    throw Object.assign(new Error(answer.error), { status: response.status });
  }
  return answer;
}

export const get = (path, query = {}) => call(`${path}?${new URLSearchParams(query)}`);

export const post = (path, request) => call(path, { method: "POST", body: JSON.stringify(request) });

// latest returns a function that takes a promise and shows its outcome, unless
// it has been given a later one by then.
export function latest(show, fail) {
  let newest;
  return (promise) => {
    newest = promise;
    promise.then((answer) => newest === promise && show(answer), (error) => newest === promise && fail(error));
  };
}
