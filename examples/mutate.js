// The one call that the set-up scripts need: a mutation that takes an `input`.
const { PUNCTUAL_URL = 'http://127.0.0.1:4000', PUNCTUAL_TOKEN } = process.env

export async function mutate(name, inputType, input) {
  if (!PUNCTUAL_TOKEN) throw new Error("Set PUNCTUAL_TOKEN to an admin's token.")
  const response = await fetch(new URL('/graphql', PUNCTUAL_URL), {
    method: 'POST',
    headers: { 'content-type': 'application/json', authorization: `Bearer ${PUNCTUAL_TOKEN}` },
    body: JSON.stringify({
      query: `mutation ($input: ${inputType}!) { ${name}(input: $input) { userErrors { message } } }`,
      variables: { input },
    }),
  })
  const { data, errors } = await response.json()
  const [refusal] = errors ?? data[name].userErrors
  if (refusal) throw new Error(`${name}: ${refusal.message}`)
}
