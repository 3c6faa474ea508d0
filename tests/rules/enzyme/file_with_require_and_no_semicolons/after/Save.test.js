const React = require('react')
const { fireEvent, render, screen } = require('@testing-library/react')
const Save = require('./Save').default

it('saves', () => {
  const onSave = jest.fn()
  render(<Save onSave={onSave} />)
  fireEvent.click(screen.getByRole('button', { name: 'Save' }))
  expect(onSave).toHaveBeenCalled()
})
