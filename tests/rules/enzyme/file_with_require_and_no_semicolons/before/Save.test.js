const React = require('react')
const { mount } = require('enzyme')
const Save = require('./Save').default

it('saves', () => {
  const onSave = jest.fn()
  mount(<Save onSave={onSave} />).find('button').simulate('click')
  expect(onSave).toHaveBeenCalled()
})
