cases:
  - name: keeps people without a desk
    outputs:
      People: [{ id: 1 }, { id: 2 }]
      Desks: [{ personId: 2, desk: B }]
    expect:
      body: [{ id: 2, personId: 2, desk: B }, { id: 1 }]
