cases:
  - name: ranks the teams
    input: { body: { expenses: [{ team: a, cost: 1 }, { team: b, cost: 5 }, { team: a, cost: 2 }] } }
    expect:
      body: [{ team: b, sum_cost: 5 }, { team: a, sum_cost: 3 }]
